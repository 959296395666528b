package slack

// AppsPage is where the person makes an app from the [Manifest].
const AppsPage = "https://api.slack.com/apps"

// Manifest describes the Slack app. It cannot read a channel: it gets only the messages that mention it.
const Manifest = `{
  "display_information": {"name": "Omacrew", "description": "A Bot on your own computer"},
  "features": {
    "bot_user": {"display_name": "Omacrew", "always_online": false},
    "app_home": {"home_tab_enabled": false, "messages_tab_enabled": true, "messages_tab_read_only_enabled": false}
  },
  "oauth_config": {"scopes": {"bot": ["app_mentions:read", "chat:write", "im:history", "users:read"]}},
  "settings": {
    "event_subscriptions": {"bot_events": ["app_mention", "message.im", "app_uninstalled", "tokens_revoked"]},
    "socket_mode_enabled": true,
    "token_rotation_enabled": false
  }
}`
