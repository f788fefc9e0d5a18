"""The manifest: which languages there are, and when the file of each last changed."""

from collections.abc import Mapping

from dragoman.model.locales import language_name, parse_locale, same_locale
from dragoman.service.cdn.bundles import BUNDLE, encode
from dragoman.service.store.cdn import CdnFile, CdnLayout

MANIFEST = "manifest.json"


def render_manifest(slug: str, layout: CdnLayout, files: Mapping[str, CdnFile]) -> bytes:
    """It names only the languages whose files have been written."""
    paths = (f"{locale}/{BUNDLE}.json" for locale in layout.languages)
    bundles = [files[path] for path in paths if path in files]
    manifest: dict[str, object] = {
        "projectSlug": slug.partition("/")[2],
        "sourceLanguage": layout.source_locale,
        "languages": [_language(layout, bundle) for bundle in bundles],
        "files": {
            bundle.locale: {
                "url": bundle.path,
                "size": bundle.size,
                "lastModified": bundle.modified_at.isoformat(),
            }
            for bundle in bundles
        },
    }
    if bundles:
        manifest["updatedAt"] = max(bundle.modified_at for bundle in bundles).isoformat()
    # A client that finds namespaces here wraps each file in its name.
    namespaces = layout.namespaces.values()
    if namespaces and not any(place.is_root for place in namespaces):
        manifest["namespaces"] = sorted(place.name for place in namespaces)
    return encode(manifest)


def _language(layout: CdnLayout, bundle: CdnFile) -> dict[str, object]:
    code = layout.languages[bundle.locale][0]
    name = language_name(code)
    return {
        "code": code,
        "name": name,
        "nativeName": code if name == code else parse_locale(code).display_name,
        "isSource": same_locale(code, layout.source_locale or ""),
        "keyCount": bundle.key_count,
        "lastUpdated": bundle.modified_at.isoformat(),
    }
