"""Stand-ins for Firecrawl and for DeepL's glossaries, and a small project to use them on."""

import json
import re
import uuid
from base64 import b64encode
from datetime import UTC, datetime
from urllib.parse import parse_qsl, urlsplit

from tests.support.model import Response, StandInModel, completion
from tests.support.services import DeepL

WEBSITE = "https://harbour.example"


def repository(targets="de, fr", settings=""):
    return {
        "L10N.md": f"---\nsource_language: en\ntargets: [{targets}]\n{settings}\n"
        "meaning_checks: false\n"
        'sources:\n  "locales/en.json": "locales/{locale}.json"\n---\nKeep it short.\n',
        "locales/en.json": '{"book": "Book a berth at the quay"}\n',
    }


def actions_of(job):
    return [entry["action"] for entry in job["activity"]]


def details_of(job, action):
    return [entry["details"] for entry in job["activity"] if entry["action"] == action]


def web_page(path, text, status=200):
    return {"markdown": text, "metadata": {"sourceURL": WEBSITE + path, "statusCode": status}}


def brief(*terms, product="Software for harbours."):
    """A model's answer about a website. A term is its source and its translations by locale."""
    listed = [
        {
            "source": source,
            "reason": "a word of the trade",
            "translations": [{"locale": code, "text": text} for code, text in translations.items()],
        }
        for source, translations in terms
    ]
    return completion(
        {"product": product, "audience": "Skippers.", "tone": "Warm.", "terms": listed}
    )


class Firecrawl(StandInModel):
    """Gives one page at a time, and ends with an empty one that points at itself."""

    key = "fc-stand-in-0123456789"

    def __init__(self):
        super().__init__()
        self.pages = [
            web_page("/", "# Harbour\n\nBook a berth."),
            web_page("/gone", "Nothing here", 404),
            web_page("/prices", "Every [quay](/quays) has its price."),
        ]
        # By path, how many pages each has.
        self.pdfs = {}
        self.credits = 0
        # What the next polls say. The last one stays.
        self.statuses = ["scraping", "completed"]
        self.next_origin = self.url

    @property
    def url(self):
        return super().url.removesuffix("/v1")

    @property
    def crawls(self):
        return [each.body for each in self.requests if (each.method, each.status) == ("POST", 200)]

    def _crawl(self, options):
        """A page costs a credit, and so does each page of a PDF that is parsed."""
        self.credits += len(self.pages)
        is_parsed = options["scrapeOptions"].get("parsers", ["pdf"]) != []
        for path, length in self.pdfs.items():
            if not any(re.search(pattern, path) for pattern in options.get("excludePaths", ())):
                self.credits += length if is_parsed else 1
                text = "Terms of hire" if is_parsed else b64encode(b"%PDF-1.7\n").decode()
                self.pages.append(web_page(path, text))

    def answer(self, request):
        if request.key != self.key:
            return Response({"success": False, "error": "Unauthorized"}, 401)
        url = urlsplit(request.path)
        if (request.method, url.path) == ("POST", "/v2/crawl"):
            if request.body.get("limit", 10_000) > 500:
                return Response({"success": False, "error": "Insufficient credits"}, 402)
            self._crawl(request.body)
            return Response({"success": True, "id": f"crawl-{len(self.crawls)}"})
        if request.method == "DELETE":
            return Response({"status": "cancelled"})
        status = self.statuses.pop(0) if self.statuses[1:] else self.statuses[0]
        skip = int(dict(parse_qsl(url.query)).get("skip", 0))
        data = self.pages[skip : skip + 1] if status == "completed" else []
        following = f"{self.next_origin}{url.path}?skip={skip + len(data)}"
        return Response({"success": True, "status": status, "data": data, "next": following})


class DeepLWithGlossaries(DeepL):
    LANGUAGES = ("en", "de", "fr", "pt")

    def __init__(self):
        super().__init__()
        # By id: the name, and the entries by pair of languages.
        self.glossaries = {}
        self.creation_time = datetime.now(UTC).isoformat()

    @property
    def dictionaries(self):
        [(_, dictionaries)] = self.glossaries.values()
        return {target: entries for (_, target), entries in dictionaries.items()}

    @property
    def writes(self):
        return [each for each in self.requests if each.method != "GET" and "/v3/" in each.path]

    @property
    def translations(self):
        return [each.body for each in self.requests if each.path == "/v2/translate"]

    def answer(self, request):
        if request.path == "/v2/translate":
            return self._check_glossary(request.body) or super().answer(request)
        if request.headers["authorization"] != f"DeepL-Auth-Key {self.key}":
            return Response({"message": "Forbidden"}, 403)
        try:
            return self._manage(request, *urlsplit(request.path).path.split("/")[3:])
        except AssertionError:
            return Response({"message": "Unsupported glossary source and target language"}, 400)

    def _check_glossary(self, body):
        if "glossary_id" not in body:
            return None
        pair = (body["source_lang"].lower(), body["target_lang"].lower().partition("-")[0])
        _, dictionaries = self.glossaries.get(body["glossary_id"], ("", {}))
        return None if pair in dictionaries else Response({"message": "No dictionary found"}, 404)

    def _manage(self, request, glossary_id=None, part=None):
        match request.method, part:
            case "GET", None:
                return Response({"glossaries": list(map(self._described, self.glossaries))})
            case "POST", None if self.glossaries:
                # A free account holds one.
                return Response({"message": "Too many glossaries"}, 456)
            case "POST", None:
                dictionaries = dict(map(self._read, request.body["dictionaries"]))
                self.glossaries[new := str(uuid.uuid4())] = (request.body["name"], dictionaries)
                return Response(self._described(new), 201)
            case "PUT", "dictionaries":
                self.glossaries[glossary_id][1].update([self._read(request.body)])
                return Response({})
            case "DELETE", "dictionaries":
                query = dict(parse_qsl(urlsplit(request.path).query))
                del self.glossaries[glossary_id][1][query["source_lang"], query["target_lang"]]
            case "DELETE", None:
                del self.glossaries[glossary_id]
        return Response(b"", 204)

    def _read(self, dictionary):
        pair = (dictionary["source_lang"], dictionary["target_lang"])
        rows = [line.split("\t") for line in dictionary["entries"].split("\n")]
        assert dictionary["entries_format"] == "tsv" and set(pair) <= set(self.LANGUAGES)
        assert len(dict(rows)) == len(rows) and all(map(all, rows)), json.dumps(rows)
        return pair, dict(rows)

    def _described(self, glossary_id):
        name, dictionaries = self.glossaries[glossary_id]
        pairs = [{"source_lang": source, "target_lang": target} for source, target in dictionaries]
        described = {"glossary_id": glossary_id, "name": name, "dictionaries": pairs}
        return described | {"creation_time": self.creation_time}
