project('omacrew', version: '0.1.0', license: 'MIT', meson_version: '>= 1.3')

fs = import('fs')
i18n = import('i18n')

app_id = 'org.omacrew.Omacrew'

# Go does the compiling. These only turn a missing part into a clear message, minutes earlier.
dependency('gtk4', version: '>= 4.22')
dependency('libadwaita-1', version: '>= 1.9')
dependency('gobject-introspection-1.0')
find_program('go')
find_program('msgfmt')
find_program('clang-19', 'clang')

# It supplies the compiler, flags and tags of every other build, so all share one Go build cache.
with_toolchain = find_program('build-aux/env')

bindir = get_option('prefix') / get_option('bindir')
# The programs find their catalogues from where they are, so they also work under DESTDIR.
to_catalogues = fs.relative_to(get_option('prefix') / get_option('localedir'), bindir)

programs = {}
# omacrewctl is static, so that it starts in milliseconds.
foreach program, cgo : {'omacrew': '1', 'omacrewctl': '0'}
  built = custom_target(
    program,
    output: program,
    command: [
      with_toolchain, 'env', 'CGO_ENABLED=' + cgo,
      'go', 'build', '-C', meson.project_source_root(),
      '-ldflags', '-X omacrew/resources/i18n.installedDir=' + to_catalogues,
      '-o', meson.current_build_dir() / program, './cmd' / program,
    ],
    # Only Go knows what is out of date.
    build_always_stale: true,
    console: true,
    install: true,
    install_dir: get_option('bindir'),
  )
  programs += {program: built}
endforeach

subdir('data')
subdir('po')
