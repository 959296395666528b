// An empty libadwaita window, the baseline for the app's start and memory.
#include <adwaita.h>

static void activate(GtkApplication *app) {
  GtkWidget *window = adw_application_window_new(app), *view = adw_toolbar_view_new();
  adw_toolbar_view_add_top_bar(ADW_TOOLBAR_VIEW(view), adw_header_bar_new());
  adw_application_window_set_content(ADW_APPLICATION_WINDOW(window), view);
  gtk_window_present(GTK_WINDOW(window));
}

int main(int argc, char **argv) {
  g_autoptr(AdwApplication) app = adw_application_new("org.omacrew.Empty", G_APPLICATION_NON_UNIQUE);
  g_signal_connect(app, "activate", G_CALLBACK(activate), NULL);
  return g_application_run(G_APPLICATION(app), argc, argv);
}
