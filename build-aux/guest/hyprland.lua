-- Emulation cannot afford more pixels or any effect. All else is as Hyprland has it by default.
hl.monitor({ output = "", mode = "800x600", position = "0x0", scale = 1 })
hl.config({
  animations = { enabled = false },
  decoration = { blur = { enabled = false }, shadow = { enabled = false } },
  misc = { disable_hyprland_logo = true, disable_splash_rendering = true, enable_anr_dialog = false },
  ecosystem = { no_update_news = true, no_donation_nag = true },
})
hl.bind("SUPER + ALT + X", hl.dsp.exec_cmd("touch ~/mine"))
