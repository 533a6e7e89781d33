const PATIENCE_MS = 20_000;
const LONGEST_KEPT_ALIVE = 16_000; // such a request outlives its page, but browsers allow it only 64 KB

// Signing in again changes the token, so the page's own copy may be stale.
const csrfToken = () => document.cookie.match(/(?:^|; )drugreviews_csrf=([^;]*)/)?.[1] ?? "";

/** Sends and receives JSON. A failure has a `status`, which is 0 if the server was not reached. */
export async function post(url, body) {
  const json = JSON.stringify(body);
  const response = await fetch(url, {
    method: "POST",
    headers: { Accept: "application/json", "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
    body: json,
    keepalive: json.length < LONGEST_KEPT_ALIVE,
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) return answer;
  const status = response?.status ?? 0;
  const unexplained = status ? "The server could not take the request." : "The server cannot be reached.";
  throw Object.assign(new Error(answer?.error ?? unexplained), { status });
}
