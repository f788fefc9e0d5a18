"""The libraries that L10N.md can name under `syntax`."""

from dragoman.model.items import CatalogSettings

# These pick a plural form by a table of their own, whatever a catalog's header says.
VUE_GETTEXT, ANGULAR_GETTEXT = GETTEXT_LIBRARIES = "vue-gettext", "angular-gettext"
# For each, the names of its message syntaxes.
LIBRARIES = {
    "icu": "icu",
    "formatjs": "formatjs",
    "i18next": "i18next",
    "vue-i18n": "vue",
    "vue-i18n-8": "vue_8",
    VUE_GETTEXT: "vue_gettext",
    ANGULAR_GETTEXT: "i18next",
    "laravel": "i18next named laravel laravel_plurals",
    "symfony": "i18next named symfony symfony_plurals",
    "docusaurus": "i18next named docusaurus",
    "mediawiki": "mediawiki",
    "typesafe-i18n": "typesafe",
    "java": "java",
    "printf": "c",
    "python": "python",
    "rails": "ruby",
    "rst": "rst",
    "plain": "plain",
}
ICU_LIBRARIES = ("icu", "formatjs")
# For Flutter. It is known by pubspec.yaml alone, since its placeholders vary with the project.
SLANG = "slang"


def gettext_library(settings: CatalogSettings) -> str:
    named = (settings.syntax, *settings.libraries)
    return next((each for each in named if each in GETTEXT_LIBRARIES), "")
