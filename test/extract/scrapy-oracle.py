"""Answers questions with the real Scrapy: a JSON list of [name, *arguments] in, a JSON list of answers out."""
import base64
import json
import re
import sys
import warnings
from datetime import datetime

warnings.simplefilter("ignore")


def response(body, content_type="text/html; charset=utf-8", url="http://shop.test/"):
    from scrapy.http import HtmlResponse, XmlResponse

    kind = XmlResponse if "xml" in content_type else HtmlResponse
    return kind(url, body=body, headers={"Content-Type": content_type})


def select(markup, language, query, row=None, content_type="text/html; charset=utf-8"):
    page = response(markup.encode(), content_type)
    return [getattr(context, language)(query).getall() for context in (page.css(row) if row else [page])]


def libxml2_version():
    from lxml.etree import LIBXML_VERSION

    return LIBXML_VERSION


def encoded(text, encoding):
    return base64.b64encode(text.encode(encoding)).decode()


def decoded(text, encoding, content_type, url):
    from scrapy.linkextractors import LinkExtractor

    page = response(text.encode(encoding), content_type, url)
    return [page.css("h1::text").get(), [link.url for link in LinkExtractor().extract_links(page)]]


def links(markup, url, rule):
    from scrapy.linkextractors import LinkExtractor

    found = LinkExtractor(**rule).extract_links(response(markup.encode(), url=url))
    return list(dict.fromkeys(link.url.split("#")[0] for link in found if link.url.startswith("http")))


def canonical(url):
    from w3lib.url import canonicalize_url

    return canonicalize_url(url)


def search(pattern, texts):
    compiled = re.compile(pattern)
    return [match and [match.group(0), *match.groups()] for match in map(compiled.search, texts)]


def strptime(text, format):
    return datetime.strptime(text, format).isoformat()


def cast(text, to):
    return {"int": int, "float": float}[to](text)


def answer(name, *arguments):
    try:
        return globals()[name](*arguments)
    except (ValueError, re.error):
        return None


json.dump([answer(*question) for question in json.load(sys.stdin.buffer)], sys.stdout)
