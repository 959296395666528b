datadir = get_option('datadir')
paths = {'bindir': bindir}

i18n.merge_file(
  type: 'desktop',
  input: configure_file(input: app_id + '.desktop.in.in', output: app_id + '.desktop.in', configuration: paths),
  output: app_id + '.desktop',
  po_dir: meson.project_source_root() / 'po',
  install: true,
  install_dir: datadir / 'applications',
)
i18n.merge_file(
  input: app_id + '.metainfo.xml.in',
  output: app_id + '.metainfo.xml',
  po_dir: meson.project_source_root() / 'po',
  install: true,
  install_dir: datadir / 'metainfo',
)
configure_file(
  input: app_id + '.service.in',
  output: app_id + '.service',
  configuration: paths,
  install_dir: datadir / 'dbus-1' / 'services',
)

# Whether to use this rule is the person's choice, so it does not go where udev looks.
install_data('70-omacrew-uinput.rules', install_dir: datadir / 'omacrew')

icon_theme = datadir / 'icons' / 'hicolor'
install_data('icons' / app_id + '.svg', install_dir: icon_theme / 'scalable' / 'apps')
install_subdir('icons', strip_directory: true, exclude_files: app_id + '.svg', install_dir: icon_theme / 'symbolic' / 'apps')

man1 = get_option('mandir') / 'man1'
configure_file(input: 'omacrew.1.in', output: 'omacrew.1', configuration: {'version': meson.project_version()}, install_dir: man1)

# What omacrewctl prints about itself: file, arguments and folder.
foreach printed : [
  ['omacrewctl.1', ['__manual'], man1],
  ['omacrewctl', ['completion', 'bash'], datadir / 'bash-completion' / 'completions'],
  ['_omacrewctl', ['completion', 'zsh'], datadir / 'zsh' / 'site-functions'],
  ['omacrewctl.fish', ['completion', 'fish'], datadir / 'fish' / 'vendor_completions.d'],
]
  custom_target(
    'printed-' + printed[0],
    output: printed[0],
    command: [programs['omacrewctl'], printed[1]],
    env: {'LC_ALL': 'C'},
    capture: true,
    install: true,
    install_dir: printed[2],
  )
endforeach

# The second makes omacrew:// links open. Both are skipped under DESTDIR, where the package manager does them.
import('gnome').post_install(gtk_update_icon_cache: true, update_desktop_database: true)
