"""The real command, web server, broker and worker."""

import json
import os
import signal
import stat

import psutil
import requests

from tests.site import new_site, wait_until


def alive(process):
    return process.is_running() and process.status() != psutil.STATUS_ZOMBIE


def ask(site, expression):
    return json.loads(site.run("shell", "-v0", "-c", f"import json; print(json.dumps({expression}))").stdout)


def test_a_first_start_is_private_and_ctrl_c_stops_everything(tmp_path):
    with new_site(tmp_path / "home") as site:
        with site.serving():
            assert site.url.startswith("http://127.0.0.1:")
            assert "Make the first account" in requests.get(site.first_account_link, timeout=30).text
            assert requests.get(f"{site.url}/static/css/base.css", timeout=30).ok

            second = site.run("serve", "--port", site.url.rpartition(":")[2], check=False)
            assert (second.returncode, second.stderr.count("\n")) == (1, 1)
            assert "Choose another --port" in second.stderr

            serve = psutil.Process(site.process.pid)
            wait_until(lambda: len(serve.children(recursive=True)) >= 6)
            started = serve.children(recursive=True)
        assert site.process.returncode == 0
        assert wait_until(lambda: not any(map(alive, started)), seconds=10)
    assert stat.S_IMODE((tmp_path / "home").stat().st_mode) == 0o700
    assert stat.S_IMODE((tmp_path / "home" / "secret-key").stat().st_mode) == 0o600


def test_reviews_imported_by_command_are_prepared_even_if_the_worker_is_killed(tmp_path):
    reviews = tmp_path / "reviews.csv"
    reviews.write_text(
        "review\n" + "".join(f"It helped for {days} days but made me ill.\n" for days in range(600))
    )
    with new_site(tmp_path / "home") as site:
        site.run("import_reviews", "Sleep", reviews)
        with site.serving():
            wait_until(lambda: ask(site, "Job.objects.filter(state='running').exists()"))
            (worker,) = (
                each for each in psutil.Process(site.process.pid).children() if "worker" in each.cmdline()
            )
            for process in [worker, *worker.children()]:
                os.kill(process.pid, signal.SIGKILL)
            wait_until(lambda: ask(site, "not Job.objects.exclude(state='done').exists()"))
        assert ask(site, "[Review.objects.filter(prepared=True).count(), Parse.objects.count()]") == [
            600,
            600,
        ]


def test_killing_serve_outright_leaves_no_process_behind(tmp_path):
    with new_site(tmp_path / "home") as site, site.serving():
        serve = psutil.Process(site.process.pid)
        wait_until(lambda: len(serve.children(recursive=True)) >= 6)
        started = serve.children(recursive=True)
        (tmp_path / "any.zip").touch()
        assert "Stop it first" in site.run("restore", tmp_path / "any.zip", check=False).stderr
        serve.kill()
        assert wait_until(lambda: not any(map(alive, started)), seconds=30)


def test_the_settings_for_https_pass_djangos_deployment_checks(tmp_path):
    with new_site(tmp_path / "home", DRUGREVIEWS_URL="https://reviews.example.org") as site:
        assert "no issues" in site.run("check", "--deploy", "--fail-level=WARNING").stdout
