#pragma once
#include <gtk/gtk.h>

// Shows a copy of pixels, four bytes each, in the GtkPicture at address. Their alpha is ignored.
void omacrew_paint_frame(guintptr address, const void *pixels, GdkMemoryFormat format, int width, int height,
                         int damage_x, int damage_y, int damage_width, int damage_height);
