import html
import re

from django.urls import resolve

LINK = re.compile(r'(?:<a [^>]*href|hx-get)="(/[^"#]*)')


def crawl(client, study):
    """One address, and its response, for each kind of page that links lead to."""
    pages, addresses = {}, [study.get_absolute_url()]
    while addresses:
        address = addresses.pop()
        name = resolve(address.partition("?")[0]).url_name
        if name not in pages:
            response = client.get(address, follow=True)
            pages[name] = address, response
            if response["Content-Type"].startswith("text/html"):
                addresses += map(html.unescape, LINK.findall(response.text))
    return pages
