install_data(app_id + '.desktop', install_dir: get_option('datadir') / 'applications')

# Whether to use this rule is the person's choice, so it does not go where udev looks.
install_data('70-omacrew-uinput.rules', install_dir: get_option('datadir') / 'omacrew')

icon_theme = get_option('datadir') / 'icons' / 'hicolor'
install_data('icons' / app_id + '.svg', install_dir: icon_theme / 'scalable' / 'apps')
install_data('icons' / app_id + '-symbolic.svg', install_dir: icon_theme / 'symbolic' / 'apps')

import('gnome').post_install(gtk_update_icon_cache: true)
