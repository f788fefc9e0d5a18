"""The files in which site generators keep their menus. Only labels are translated."""
