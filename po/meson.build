# This compiles and installs the catalogues. The template comes from build-aux/translations, not from Meson's targets.
i18n.gettext(meson.project_name())
