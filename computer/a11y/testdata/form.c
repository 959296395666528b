// Shows form.ui in GTK 4. It is C so that the tests do not depend on gotk4.
#include <gtk/gtk.h>

static GtkBuilder *builder;

static gpointer object(const char *id) { return gtk_builder_get_object(builder, id); }

static void send_order(void) {
  gtk_label_set_text(object("report"), g_strdup_printf("Sent %d to %s with %ld secret letters",
      gtk_spin_button_get_value_as_int(object("count")), gtk_editable_get_text(object("name")),
      g_utf8_strlen(gtk_editable_get_text(object("secret")), -1)));
}

// Removes the button, and gives a row a new meaning as a list does when it scrolls.
static void vanish(GtkWidget *button) {
  gtk_box_remove(object("box"), button);
  gtk_label_set_text(object("fruit"), "Quince");
}

static void open_second(void) { gtk_window_present(object("second")); }

static void rename_second(void) { gtk_window_set_title(object("second"), "Order"); }

int main(void) {
  gtk_init();
  builder = gtk_builder_new_from_file("testdata/form.ui");
  g_signal_connect(object("send"), "clicked", send_order, NULL);
  g_signal_connect(object("vanish"), "clicked", G_CALLBACK(vanish), NULL);
  g_signal_connect(object("twin"), "clicked", open_second, NULL);
  g_signal_connect(object("rename"), "clicked", rename_second, NULL);
  gtk_window_present(object("window"));
  for (;;) g_main_context_iteration(NULL, TRUE);
}
