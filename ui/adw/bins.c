#include "bins.h"

static const char kept_key[] = "omacrew-kept-bins";

// collect lists the bins that are not kept yet, the outermost first.
static void collect(GtkWidget *widget, GPtrArray *bins) {
  if (ADW_IS_BREAKPOINT_BIN(widget) && !g_ptr_array_find(bins, widget, NULL)) {
    g_ptr_array_add(bins, g_object_ref(widget));
  }
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child; child = gtk_widget_get_next_sibling(child)) {
    collect(child, bins);
  }
}

// empty_bins runs when the dialog is freed. Emptying one bin takes those inside it from their parents.
static void empty_bins(gpointer data) {
  GPtrArray *bins = data;
  for (guint i = 0; i < bins->len; i++) {
    GtkWidget *bin = g_ptr_array_index(bins, i);
    if (!gtk_widget_get_parent(bin)) {
      g_object_run_dispose(G_OBJECT(bin));
    }
  }
  g_ptr_array_unref(bins);
}

void keep_breakpoint_bins(AdwDialog *dialog) {
  GPtrArray *bins = g_object_get_data(G_OBJECT(dialog), kept_key);
  if (!bins) {
    bins = g_ptr_array_new();
    g_object_set_data_full(G_OBJECT(dialog), kept_key, bins, empty_bins);
  }
  collect(GTK_WIDGET(dialog), bins);
}
