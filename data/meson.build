install_data(app_id + '.desktop', install_dir: get_option('datadir') / 'applications')

icon_theme = get_option('datadir') / 'icons' / 'hicolor'
install_data('icons' / app_id + '.svg', install_dir: icon_theme / 'scalable' / 'apps')
install_data('icons' / app_id + '-symbolic.svg', install_dir: icon_theme / 'symbolic' / 'apps')

import('gnome').post_install(gtk_update_icon_cache: true)
