#pragma once
#include <gtk/gtk.h>

// Shows a copy of BGRX pixels in the GtkPicture at address.
void omacrew_paint_frame(guintptr address, const void *pixels, int width, int height,
                         int damage_x, int damage_y, int damage_width, int damage_height);
