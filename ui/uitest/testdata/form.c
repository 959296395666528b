// Shows form.ui under a title: form FILE TITLE. It is C so that testing the rig does not depend on gotk4.
#include <adwaita.h>

static GtkBuilder *builder;

static gpointer object(const char *id) { return gtk_builder_get_object(builder, id); }

static void report(const char *text) { gtk_label_set_text(object("report"), text); }

static void ask(void) { adw_dialog_present(object("question"), object("window")); }

static void report_response(G_GNUC_UNUSED AdwAlertDialog *dialog, const char *response) { report(response); }

static gboolean report_drop(G_GNUC_UNUSED GtkDropTarget *target, const GValue *value) {
  report(g_value_get_string(value));
  return TRUE;
}

int main(G_GNUC_UNUSED int argc, char **argv) {
  adw_init();
  builder = gtk_builder_new_from_file(argv[1]);
  gtk_window_set_title(object("window"), argv[2]);

  GtkCssProvider *style = gtk_css_provider_new();
  gtk_css_provider_load_from_string(style, "#secret { background: #ff8001; }");
  gtk_style_context_add_provider_for_display(gdk_display_get_default(), GTK_STYLE_PROVIDER(style),
                                             GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);

  GSimpleActionGroup *actions = g_simple_action_group_new();
  GSimpleAction *asking = g_simple_action_new("ask", NULL);
  g_signal_connect(asking, "activate", ask, NULL);
  g_action_map_add_action(G_ACTION_MAP(actions), G_ACTION(asking));
  gtk_widget_insert_action_group(object("window"), "form", G_ACTION_GROUP(actions));
  g_signal_connect(object("question"), "response", G_CALLBACK(report_response), NULL);

  GtkDragSource *source = gtk_drag_source_new();
  gtk_drag_source_set_content(source, gdk_content_provider_new_typed(G_TYPE_STRING, g_strconcat("From ", argv[2], NULL)));
  gtk_widget_add_controller(object("parcel"), GTK_EVENT_CONTROLLER(source));
  GtkDropTarget *target = gtk_drop_target_new(G_TYPE_STRING, GDK_ACTION_COPY);
  g_signal_connect(target, "drop", G_CALLBACK(report_drop), NULL);
  gtk_widget_add_controller(object("report"), GTK_EVENT_CONTROLLER(target));

  gtk_window_present(object("window"));
  for (;;) g_main_context_iteration(NULL, TRUE);
}
