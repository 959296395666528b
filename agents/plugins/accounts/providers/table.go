package providers

import (
	"net/url"
	"strings"

	"omacrew/resources/i18n"
)

// Both reach a listener on 127.0.0.1. The second is for providers whose forms take plain http only with that name.
const (
	byNumber = "http://127.0.0.1:28417/callback"
	byName   = "http://localhost:28417/callback"
)

const graph = "https://graph.microsoft.com"

func prefixed(prefix, names string) (scopes []string) {
	for name := range strings.FieldsSeq(names) {
		scopes = append(scopes, prefix+name)
	}
	return scopes
}

func google(names string) []string { return prefixed("https://www.googleapis.com/auth/", names) }

// ForServer describes a remote MCP server of the person's as a provider without services.
func ForServer(name string) Provider {
	return Provider{
		Name:      name,
		Registers: true,
		Redirect:  byNumber,
		Client: Guide{Steps: []string{
			i18n.T("Register an OAuth client with whoever runs the server."),
			i18n.Sprintf("Give %s as its redirect address.", byNumber),
			i18n.T("Copy its ID, and its secret if it has one."),
		}},
		Token: Guide{
			Steps: []string{
				i18n.T("Get an access token or an API key from whoever runs the server. It is sent as a bearer token."),
			},
		},
	}
}

// Table lists every provider.
func Table() []Provider {
	copyBoth := i18n.T("Copy the client ID and the client secret.")
	return []Provider{
		{
			ID:        "google",
			Name:      "Google",
			Authorize: "https://accounts.google.com/o/oauth2/v2/auth",
			Exchange:  "https://oauth2.googleapis.com/token",
			Revoke:    Revoke{URL: "https://oauth2.googleapis.com/revoke"},
			Redirect:  byNumber,
			Scopes:    []string{"openid", "email"},
			// A refresh token comes only with a fresh consent.
			Extra: url.Values{"access_type": {"offline"}, "prompt": {"consent select_account"}},
			Who: Who{
				URL:  "https://openidconnect.googleapis.com/v1/userinfo",
				ID:   []string{"sub"},
				Name: []string{"email"},
			},
			Client: Guide{
				"https://console.cloud.google.com/auth/clients",
				[]string{
					i18n.T(
						"In a Google Cloud project, enable each service’s API and its MCP API. The MCP APIs may need the Workspace Developer Preview.",
					),
					i18n.T(
						"Under Google Auth Platform, choose the Internal audience, or add yourself as a test user. A test user has to sign in every week.",
					),
					i18n.Sprintf(
						"Create a client of the type Web application, for an AI agent if it asks, with the redirect URI %s",
						byNumber,
					),
					copyBoth,
				},
			},
			Token: Guide{
				"https://developers.google.com/oauthplayground",
				[]string{
					i18n.T(
						"In the OAuth Playground, authorize the scope “email” and those of the Drive, Gmail or Calendar API.",
					),
					i18n.T("Exchange the code and copy the access token. It lasts about an hour."),
				},
			},
			Services: []Service{
				{
					ID:      "google-drive",
					Name:    "Google Drive",
					Summary: i18n.T("Find, read and create files"),
					Icon:    "folder-remote-symbolic",
					Scopes:  google("drive.readonly drive.file"),
					MCP:     "https://drivemcp.googleapis.com/mcp/v1",
					REST: API{
						"https://www.googleapis.com",
						[]string{"/drive/v3", "/upload/drive/v3"},
						`Search with GET files and q, as in name contains 'plan', and page with pageToken. Read a Google ` +
							`Doc with GET files/ID/export and a mimeType such as text/markdown (text/csv for a Sheet), and ` +
							`any other file with GET files/ID and alt=media. To create one, POST {"name", "parents"} to ` +
							`files, then PATCH its content to /upload/drive/v3/files/ID with uploadType=media. Only files ` +
							`made this way can be changed.`,
					},
				},
				{
					ID:      "gmail",
					Name:    "Gmail",
					Summary: i18n.T("Read, draft and send mail"),
					Icon:    "mail-unread-symbolic",
					Scopes:  google("gmail.readonly gmail.compose"),
					MCP:     "https://gmailmcp.googleapis.com/mcp/v1",
					REST: API{
						"https://gmail.googleapis.com",
						[]string{"/gmail/v1/users/me"},
						`Search with GET messages and q; read with GET messages/ID. To send, POST {"raw": the RFC 2822 message in base64url} to messages/send, ` +
							`or {"id": a draft's} to drafts/send. Mail cannot be changed or deleted. Page with pageToken.`,
					},
				},
				{
					ID:      "google-calendar",
					Name:    "Google Calendar",
					Summary: i18n.T("See and change events"),
					Icon:    "x-office-calendar-symbolic",
					Scopes: google(
						"calendar.calendarlist.readonly calendar.events.readonly calendar.events.freebusy calendar.events",
					),
					MCP: "https://calendarmcp.googleapis.com/mcp/v1",
					REST: API{
						"https://www.googleapis.com",
						[]string{"/calendar/v3"},
						`Calendars are at users/me/calendarList, and events at calendars/ID/events, where ID may be "primary". Bound a list with timeMin and timeMax ` +
							`in RFC 3339, and unfold repeats with singleEvents=true. An event's start and end have a dateTime, or a date for whole days.`,
					},
				},
			},
		},
		{
			ID:        "microsoft",
			Name:      "Microsoft",
			Authorize: "https://login.microsoftonline.com/common/oauth2/v2.0/authorize",
			Exchange:  "https://login.microsoftonline.com/common/oauth2/v2.0/token",
			Redirect:  byName,
			Scopes:    []string{"offline_access", graph + "/User.Read"},
			Extra:     url.Values{"prompt": {"select_account"}},
			Who:       Who{URL: graph + "/v1.0/me", ID: []string{"id"}, Name: []string{"userPrincipalName"}},
			Client: Guide{
				"https://entra.microsoft.com",
				[]string{
					i18n.T(
						"Under App registrations, register an application for accounts in any organization and for personal accounts.",
					),
					i18n.Sprintf("Add a “Mobile and desktop applications” redirect URI: %s", byName),
					i18n.T("Copy the application (client) ID. This kind of client has no secret."),
				},
			},
			Token: Guide{
				"https://developer.microsoft.com/graph/graph-explorer",
				[]string{
					i18n.T(
						"Sign in to Graph Explorer, and consent to Mail.ReadWrite and Mail.Send, Calendars.ReadWrite or Files.ReadWrite.",
					),
					i18n.T("Copy the access token. It lasts about an hour."),
				},
			},
			Services: []Service{
				{
					ID:      "outlook-mail",
					Name:    "Outlook Mail",
					Summary: i18n.T("Read, file and send mail"),
					Icon:    "mail-unread-symbolic",
					Scopes:  prefixed(graph+"/", "Mail.ReadWrite Mail.Send"),
					REST: API{
						graph,
						[]string{"/v1.0/me/messages", "/v1.0/me/mailFolders", "/v1.0/me/sendMail"},
						`Keep lists short with $select and $top, and narrow them with $search or $filter. A POST to messages makes a draft. To send, POST ` +
							`{"message": {"subject", "body": {"contentType", "content"}, "toRecipients": [{"emailAddress": {"address"}}]}} to sendMail. Page with @odata.nextLink as the path.`,
					},
				},
				{
					ID:      "outlook-calendar",
					Name:    "Outlook Calendar",
					Summary: i18n.T("See and change events"),
					Icon:    "x-office-calendar-symbolic",
					Scopes:  prefixed(graph+"/", "Calendars.ReadWrite"),
					REST: API{
						graph,
						[]string{"/v1.0/me/calendars", "/v1.0/me/calendarView", "/v1.0/me/events"},
						`calendarView needs startDateTime and endDateTime, and unfolds repeats. An event has a subject, and a start and an end with dateTime and timeZone. ` +
							`Page with @odata.nextLink as the path.`,
					},
				},
				{
					ID:      "onedrive",
					Name:    "OneDrive",
					Summary: i18n.T("Find, read and write files"),
					Icon:    "folder-remote-symbolic",
					Scopes:  prefixed(graph+"/", "Files.ReadWrite"),
					REST: API{
						graph,
						[]string{"/v1.0/me/drive"},
						`List with root/children or items/ID/children, and search with root/search(q='words'). GET items/ID/content downloads a file, ` +
							`and PUT root:/folder/name:/content uploads one.`,
					},
				},
			},
		},
		{
			ID:        "notion",
			Name:      "Notion",
			Registers: true,
			Services: []Service{
				{
					ID:      "notion",
					Name:    "Notion",
					Summary: i18n.T("Pages and databases"),
					Icon:    "x-office-document-symbolic",
					MCP:     "https://mcp.notion.com/mcp",
				},
			},
		},
		{
			ID:        "github",
			Name:      "GitHub",
			Authorize: "https://github.com/login/oauth/authorize",
			Exchange:  "https://github.com/login/oauth/access_token",
			Revoke:    Revoke{"https://api.github.com/applications", GitHubForm},
			Redirect:  byNumber,
			Scopes:    []string{"read:user"},
			Extra:     url.Values{"prompt": {"select_account"}},
			Who:       Who{URL: "https://api.github.com/user", ID: []string{"id"}, Name: []string{"login"}},
			Client: Guide{"https://github.com/settings/applications/new", []string{
				i18n.T("Register an OAuth app, with any name and homepage."),
				i18n.Sprintf("Set its authorization callback URL to %s", byNumber),
				i18n.T("Copy the client ID, and generate a client secret."),
			}},
			Token: Guide{
				"https://github.com/settings/personal-access-tokens/new",
				[]string{
					i18n.T(
						"Generate a personal access token, with the repositories and permissions that your Bots should have.",
					),
				},
			},
			Services: []Service{
				{
					ID:      "github",
					Name:    "GitHub",
					Summary: i18n.T("Code, issues and pull requests"),
					Icon:    "utilities-terminal-symbolic",
					Scopes:  []string{"repo", "read:org"},
					MCP:     "https://api.githubcopilot.com/mcp/",
				},
			},
		},
		{
			ID:          "linear",
			Name:        "Linear",
			Registers:   true,
			Authorize:   "https://linear.app/oauth/authorize",
			Exchange:    "https://api.linear.app/oauth/token",
			Revoke:      Revoke{URL: "https://api.linear.app/oauth/revoke"},
			Redirect:    byName,
			CommaScopes: true,
			Extra:       url.Values{"prompt": {"consent"}},
			Who: Who{
				URL: "https://api.linear.app/graphql", Body: `{"query":"{viewer{id email organization{name}}}"}`,
				ID: []string{"data.viewer.id"}, Name: []string{"data.viewer.email", "data.viewer.organization.name"},
			},
			Client: Guide{"https://linear.app/settings/api/applications/new", []string{
				i18n.Sprintf("Create an OAuth application, with the callback URL %s", byName), copyBoth,
			}},
			Token: Guide{
				"https://linear.app/settings/account/security",
				[]string{i18n.T("Under Security & access, create a personal API key.")},
			},
			Services: []Service{{
				ID: "linear", Name: "Linear", Summary: i18n.T("Issues and projects"), Icon: "view-list-bullet-symbolic",
				Scopes: []string{"read", "write"}, MCP: "https://mcp.linear.app/mcp",
			}},
		},
		{
			ID:        "asana",
			Name:      "Asana",
			Authorize: "https://app.asana.com/-/oauth_authorize",
			Exchange:  "https://app.asana.com/-/oauth_token",
			Revoke:    Revoke{URL: "https://app.asana.com/-/oauth_revoke"},
			Redirect:  byName,
			Resource:  "https://mcp.asana.com/v2",
			Who:       Who{Name: []string{"data.email"}}, // no identity, as each workspace is an account
			Client: Guide{"https://app.asana.com/0/my-apps", []string{
				i18n.T("Create an app of the type MCP app. An API app does not work."),
				i18n.Sprintf("Under OAuth, add the redirect URL %s", byName),
				i18n.T("Under Manage distribution, allow your workspace."),
				copyBoth,
			}},
			Services: []Service{
				{
					ID:      "asana",
					Name:    "Asana",
					Summary: i18n.T("Tasks and projects"),
					Icon:    "checkbox-checked-symbolic",
					MCP:     "https://mcp.asana.com/v2/mcp",
				},
			},
		},
		{
			ID:        "dropbox",
			Name:      "Dropbox",
			Authorize: "https://www.dropbox.com/oauth2/authorize",
			Exchange:  "https://api.dropboxapi.com/oauth2/token",
			Revoke:    Revoke{"https://api.dropboxapi.com/2/auth/token/revoke", BearerForm},
			Redirect:  byName,
			Scopes:    []string{"account_info.read"},
			Extra:     url.Values{"token_access_type": {"offline"}},
			Who: Who{
				URL:  "https://api.dropboxapi.com/2/users/get_current_account",
				Body: "null",
				ID:   []string{"account_id"},
				Name: []string{"email"},
			},
			Client: Guide{
				"https://www.dropbox.com/developers/apps",
				[]string{
					i18n.T("Create an app with Scoped access and Full Dropbox."),
					i18n.T(
						"Under Permissions, allow reading metadata, and reading and writing content, sharing and file requests.",
					),
					i18n.Sprintf("Under Settings, add the redirect URI %s", byName),
					i18n.T("Copy the app key, which is the client ID, and the app secret."),
				},
			},
			Token: Guide{
				"https://www.dropbox.com/developers/apps",
				[]string{i18n.T("In the settings of an app of yours, generate an access token. It lasts a few hours.")},
			},
			Services: []Service{
				{
					ID:      "dropbox",
					Name:    "Dropbox",
					Summary: i18n.T("Files and sharing"),
					Icon:    "folder-remote-symbolic",
					MCP:     "https://mcp.dropbox.com/mcp",
					Scopes: strings.Fields(
						"files.metadata.read files.content.read files.content.write sharing.read sharing.write file_requests.read file_requests.write",
					),
				},
			},
		},
		{
			ID:        "hubspot",
			Name:      "HubSpot",
			Authorize: "https://mcp.hubspot.com/oauth/authorize/user",
			Exchange:  "https://mcp.hubspot.com/oauth/v3/token",
			Revoke:    Revoke{URL: "https://api.hubapi.com/oauth/2026-03/token/revoke"},
			Redirect:  byName,
			Who:       Who{ID: []string{"hub_id", "user_id"}, Name: []string{"hub_id"}},
			Client: Guide{
				"https://app.hubspot.com/l/mcp-auth-apps/",
				[]string{
					i18n.T(
						"Under Development, create an MCP connector, also called an MCP auth app. An ordinary app does not work.",
					),
					i18n.Sprintf("Set its redirect URL to %s", byName),
					copyBoth,
				},
			},
			Services: []Service{
				{
					ID:      "hubspot",
					Name:    "HubSpot",
					Summary: i18n.T("Contacts, companies and deals"),
					Icon:    "x-office-address-book-symbolic",
					MCP:     "https://mcp.hubspot.com/",
				},
			},
		},
		{
			ID:           "intercom",
			Name:         "Intercom",
			Registers:    true,
			Authorize:    "https://app.intercom.com/oauth",
			Exchange:     "https://api.intercom.io/auth/eagle/token",
			Revoke:       Revoke{"https://api.intercom.io/auth/uninstall", BearerForm},
			Redirect:     byName,
			NoPKCE:       true,
			JSONExchange: true,
			Who: Who{
				URL:  "https://api.intercom.io/me",
				ID:   []string{"id", "app.id_code"},
				Name: []string{"email", "app.name"},
			},
			Client: Guide{
				"https://app.intercom.com/a/apps/_/developer-hub",
				[]string{
					i18n.T("In the Developer Hub, create an app and tick Use OAuth under Authentication."),
					i18n.Sprintf(
						"Intercom asks for https, and may leave you only the other ways. Try the redirect URL %s",
						byName,
					),
					i18n.T("Allow it to read contacts, conversations and articles."),
					copyBoth,
				},
			},
			Token: Guide{"https://app.intercom.com/a/apps/_/developer-hub", []string{
				i18n.T("In the Developer Hub, create an app for a workspace that is hosted in the US."),
				i18n.T("Copy the access token under Authentication."),
			}},
			Services: []Service{
				{
					ID:      "intercom",
					Name:    "Intercom",
					Summary: i18n.T("Conversations and contacts"),
					Icon:    "chat-message-new-symbolic",
					MCP:     "https://mcp.intercom.com/mcp",
				},
			},
		},
		{
			ID:        "miro",
			Name:      "Miro",
			Authorize: "https://miro.com/oauth/authorize",
			Exchange:  "https://api.miro.com/v1/oauth/token",
			Revoke:    Revoke{"https://api.miro.com/v2/oauth/revoke", MiroForm},
			Redirect:  byName,
			NoPKCE:    true,
			Who: Who{
				URL:  "https://api.miro.com/v1/oauth-token",
				ID:   []string{"user.id", "team.id"},
				Name: []string{"user.name", "team.name"},
			},
			Client: Guide{"https://miro.com/app/settings/user-profile/apps", []string{
				i18n.T("Create an app with the permissions boards:read and boards:write."),
				i18n.Sprintf("Add the redirect URI %s", byName),
				copyBoth,
			}},
			Token: Guide{"https://miro.com/app/settings/user-profile/apps", []string{
				i18n.T("Create an app whose tokens do not expire, with the permissions boards:read and boards:write."),
				i18n.T("Choose “Install app and get OAuth token”, and copy the token."),
			}},
			Services: []Service{
				{
					ID:      "miro",
					Name:    "Miro",
					Summary: i18n.T("Boards and what is on them"),
					Icon:    "x-office-drawing-symbolic",
					Scopes:  []string{"boards:read", "boards:write"},
					REST: API{
						"https://api.miro.com",
						[]string{"/v2/boards"},
						`Find boards with query. ID/items lists what is on one, and pages with cursor. To add something, POST {"data", "position"} to ` +
							`ID/sticky_notes, ID/texts, ID/shapes or ID/cards.`,
					},
				},
			},
		},
	}
}
