#include <adwaita.h>

// keep_breakpoint_bins works around a fault of libadwaita 1.9. When a dialog changes its layout, as it does when a tiling
// compositor resizes the window, the AdwBreakpointBin inside it may keep a weak pointer to the focused widget for good.
// If Go still holds that widget when the dialog is freed, it later writes NULL into the bin's freed memory.
//
// So the bins of a dialog are emptied with it and never freed, which costs about a kilobyte each.
void keep_breakpoint_bins(AdwDialog *dialog);
