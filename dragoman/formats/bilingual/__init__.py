"""XML catalogs whose entries hold the source beside its translation: XLIFF and Qt."""
