#include "paint.h"

// opaque_copy gives each pixel full alpha. Told that the fourth byte is padding, GTK's software renderer would convert
// every pixel through floating point, at each frame.
static GBytes *opaque_copy(const guint32 *restrict pixels, gsize count) {
  guint32 *restrict copy = g_new(guint32, count);
  for (gsize i = 0; i < count; i++) {
    copy[i] = pixels[i] | GUINT32_TO_LE(0xff000000);
  }
  return g_bytes_new_take(copy, count * sizeof *copy);
}

// Made from Go, the bytes and the texture would be freed by finalizers, and the collector cannot see their
// size: a viewer would keep 8 MB a frame. Here the picture holds the only reference.
void omacrew_paint_frame(guintptr address, const void *pixels, GdkMemoryFormat format, int width, int height,
                         int damage_x, int damage_y, int damage_width, int damage_height) {
  GtkPicture *picture = GTK_PICTURE((gpointer) address);
  gsize stride = (gsize) width * 4;
  g_autoptr(GBytes) bytes = opaque_copy(pixels, (gsize) width * height);
  g_autoptr(GdkMemoryTextureBuilder) builder = gdk_memory_texture_builder_new();
  gdk_memory_texture_builder_set_bytes(builder, bytes);
  gdk_memory_texture_builder_set_format(builder, format);
  gdk_memory_texture_builder_set_width(builder, width);
  gdk_memory_texture_builder_set_height(builder, height);
  gdk_memory_texture_builder_set_stride(builder, stride);

  // Knowing what changed lets GTK repaint only that. After a resize there is nothing to compare with.
  GdkPaintable *shown = gtk_picture_get_paintable(picture);
  if (shown != NULL && gdk_paintable_get_intrinsic_width(shown) == width &&
      gdk_paintable_get_intrinsic_height(shown) == height) {
    cairo_rectangle_int_t damage = {damage_x, damage_y, damage_width, damage_height};
    cairo_region_t *region = cairo_region_create_rectangle(&damage);
    gdk_memory_texture_builder_set_update_texture(builder, GDK_TEXTURE(shown));
    gdk_memory_texture_builder_set_update_region(builder, region);
    cairo_region_destroy(region);
  }

  g_autoptr(GdkTexture) texture = gdk_memory_texture_builder_build(builder);
  gtk_picture_set_paintable(picture, GDK_PAINTABLE(texture));
}
