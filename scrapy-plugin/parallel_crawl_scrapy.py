"""Lets parallel-crawl read a crawl's items and log, and leaves the project's own feeds and log as they are.
It also guards the folders that a crawl shares with other spiders, or with its own earlier attempts.

parallel-crawl puts this folder on PYTHONPATH, where Scrapy finds it as a plugin for its commands. It wraps the stock
commands instead of replacing them, so that a project's own subclass of `crawl` is served too.
"""

import contextlib
import io
import logging
import os
import sys
from pathlib import Path

from scrapy import signals
from scrapy.commands import crawl
from scrapy.commands import list as list_command
from scrapy.exceptions import NotConfigured
from scrapy.exporters import JsonLinesItemExporter
from scrapy.utils.serialize import ScrapyJSONEncoder

Command = crawl.Command

NAMES_MARK = "--- parallel-crawl ---"
VERDICT_LOGGERS = (
    "scrapy.core.engine",
    "scrapy.core.scheduler",
    "scrapy.extensions.logstats",
    "scrapy.spidermiddlewares.httperror",
    "scrapy.statscollectors",
)


class UnseenRecords(logging.StreamHandler):
    """Writes to standard error what the project's own logging sends elsewhere, or nowhere."""

    def __init__(self):
        super().__init__(sys.__stderr__)
        self.setLevel(logging.INFO)
        self.setFormatter(logging.Formatter("%(asctime)s [%(name)s] %(levelname)s: %(message)s", "%Y-%m-%d %H:%M:%S"))

    def filter(self, record):
        logger = logging.getLogger(record.name)
        while logger:
            for other in logger.handlers:
                is_seen = getattr(other, "stream", None) in (sys.__stdout__, sys.__stderr__)
                if other is not self and is_seen and record.levelno >= other.level and other.filter(record):
                    return False
            logger = logger.parent if logger.propagate else None
        return True

    def install(self):
        """Called again once the spider exists, because projects often set up their logging in it."""
        logging.root.addHandler(self)
        if not logging.getLogger("scrapy").propagate:
            logging.getLogger("scrapy").addHandler(self)
        for logger in map(logging.getLogger, VERDICT_LOGGERS):
            if logger.getEffectiveLevel() > logging.INFO:
                logger.setLevel(logging.INFO)


def as_json(value):
    """A project that stores its items by a pipeline never had to make them fit JSON."""
    try:
        return ScrapyJSONEncoder().default(value)
    except TypeError:
        return value.decode("utf-8", "replace") if isinstance(value, bytes) else str(value)


class Output:
    """An extension that writes each item that has passed the pipelines."""

    @classmethod
    def from_crawler(cls, crawler):
        output = cls(crawler.settings["PARALLEL_CRAWL_OUTPUT"])
        crawler.signals.connect(output.item_scraped, signals.item_scraped)
        unseen.install()
        return output

    def __init__(self, path):
        self.file = open(path, "ab")
        self.exporter = JsonLinesItemExporter(self.file, encoding="utf-8", default=as_json)

    def item_scraped(self, item):
        self.exporter.export_item(item)
        self.file.flush()


class JobdirGuard:
    """An extension that refuses a JOBDIR which Scrapy never closed. From there, it would skip pages or never end."""

    @classmethod
    def from_crawler(cls, crawler):
        if not crawler.settings["JOBDIR"]:
            raise NotConfigured
        guard = cls(Path(crawler.settings["JOBDIR"]))
        crawler.signals.connect(guard.spider_opened, signals.spider_opened)
        crawler.signals.connect(guard.spider_closed, signals.spider_closed)
        return guard

    def __init__(self, folder):
        self.mark = folder / "parallel-crawl.open"
        # A crawl that was killed before it saved either of these simply starts anew.
        saved = (folder / "requests.seen", folder / "requests.queue" / "active.json")
        if self.mark.exists() and any(file.exists() and file.stat().st_size > 0 for file in saved):
            raise RuntimeError(f"its JOBDIR ({folder}) was never closed; delete it, and let no other spider use it")

    def spider_opened(self):
        self.mark.parent.mkdir(parents=True, exist_ok=True)
        self.mark.touch()

    def spider_closed(self):
        self.mark.unlink(missing_ok=True)


def mkdir(self, mode=0o777, parents=False, exist_ok=False):
    """Scrapy looks for a folder and then makes it. If another spider made it in between, an item or a file is lost."""
    is_for_scrapy = sys._getframe(1).f_globals.get("__name__", "").startswith("scrapy.")
    stock_mkdir(self, mode, parents, exist_ok or is_for_scrapy)


def process_options(self, args, opts):
    # Left to Scrapy, -o would override the FEEDS of a spider's custom_settings.
    output = opts.output.pop(0)
    stock_options(self, args, opts)
    self.settings.set("PARALLEL_CRAWL_OUTPUT", output, "cmdline")
    self.settings.set("STATS_DUMP", True, "cmdline")
    for extension in ("JobdirGuard", "Output"):
        self.settings["EXTENSIONS_BASE"].set(f"{__name__}.{extension}", 0, "default")


def run_crawl(self, args, opts):
    unseen.install()
    return stock_crawl(self, args, opts)


def run_list(self, args, opts):
    # The first call imports the spiders' modules, and what they print is no name.
    with contextlib.redirect_stdout(io.StringIO()):
        stock_list(self, args, opts)
    with contextlib.redirect_stdout(sys.__stdout__):
        print(NAMES_MARK)
        stock_list(self, args, opts)
        print(NAMES_MARK)


unseen = UnseenRecords()
stock_options, stock_crawl, stock_list = Command.process_options, Command.run, list_command.Command.run
stock_mkdir = Path.mkdir

# The variable is removed, so that a Scrapy which a spider starts in turn is left alone.
if os.environ.pop("PARALLEL_CRAWL_SCRAPY", None):
    Command.process_options, Command.run, list_command.Command.run = process_options, run_crawl, run_list
    Path.mkdir = mkdir
