"""The libraries that L10N.md can name under `syntax`."""

# For each, the names of its message syntaxes.
LIBRARIES = {
    "icu": "icu",
    "formatjs": "formatjs",
    "i18next": "i18next",
    "vue-i18n": "vue",
    "vue-i18n-8": "vue_8",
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
