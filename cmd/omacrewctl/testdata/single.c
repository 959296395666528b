// An app with one instance on each session bus. It opens a window for every file, titled with that file's name.
#include <gtk/gtk.h>

static void open_files(GtkApplication *app, GFile **files, int count) {
  for (int i = 0; i < count; i++) {
    GtkWindow *window = GTK_WINDOW(gtk_application_window_new(app));
    g_autofree char *name = g_file_get_basename(files[i]);
    gtk_window_set_title(window, name);
    gtk_window_present(window);
  }
}

int main(int argc, char **argv) {
  g_setenv("GSK_RENDERER", "cairo", TRUE);
  g_setenv("GDK_DISABLE", "gl,vulkan", TRUE);
  g_setenv("GDK_DEBUG", "no-portals", TRUE);
  GtkApplication *app = gtk_application_new(g_getenv("APP_ID") ?: "org.example.Single", G_APPLICATION_HANDLES_OPEN);
  g_signal_connect(app, "open", G_CALLBACK(open_files), NULL);
  return g_application_run(G_APPLICATION(app), argc, argv);
}
