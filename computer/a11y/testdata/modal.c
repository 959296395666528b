// A GTK 3 button whose handler does not return until a modal dialog is answered. It declares what it uses, since
// only GTK 3's library is installed.
void gtk_init(int *argc, char ***argv);
void gtk_main(void);
void *gtk_window_new(int type);
void gtk_window_set_title(void *window, const char *title);
void *gtk_button_new_with_label(const char *label);
void gtk_button_set_label(void *button, const char *label);
void gtk_container_add(void *container, void *child);
void gtk_widget_show_all(void *widget);
void gtk_widget_destroy(void *widget);
void *gtk_message_dialog_new(void *parent, int flags, int type, int buttons, const char *format, ...);
int gtk_dialog_run(void *dialog);
unsigned long g_signal_connect_data(void *on, const char *signal, void (*handler)(void *, void *), void *data, void *destroy, int flags);

enum { MODAL = 1, QUESTION = 2, YES_NO = 4, YES = -8 };

static void ask(void *button, void *window) {
  void *dialog = gtk_message_dialog_new(window, MODAL, QUESTION, YES_NO, "Really?");
  gtk_button_set_label(button, gtk_dialog_run(dialog) == YES ? "Agreed" : "Declined");
  gtk_widget_destroy(dialog);
}

int main(void) {
  gtk_init(0, 0);
  void *window = gtk_window_new(0), *button = gtk_button_new_with_label("Ask");
  gtk_window_set_title(window, "Asker");
  gtk_container_add(window, button);
  g_signal_connect_data(button, "clicked", ask, window, 0, 0);
  gtk_widget_show_all(window);
  gtk_main();
}
