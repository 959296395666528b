-- @MARK@
-- An Elephant menu, which Walker shows. "omacrewctl integrate remove walker" takes it away.

Name = "omacrew"
NamePretty = "Omacrew"
Icon = "org.omacrew.Omacrew"
-- A shell action would get the value unquoted, and would not get the query at all.
Action = "lua:Choose"

-- Quoted for the shell already.
local omacrewctl = @COMMAND@

local function quote(text)
  return "'" .. text:gsub("'", "'\\''") .. "'"
end

function GetEntries(query)
  local entries = {}
  query = query or ""
  local rows = io.popen(omacrewctl .. " walker rows -- " .. quote(query) .. " 2>/dev/null")
  if not rows then
    return entries
  end
  local printed = rows:read("*a") or ""
  rows:close()
  for link, text, subtext in printed:gmatch("([^\t\n]*)\t([^\t\n]*)\t([^\n]*)\n") do
    -- Elephant drops what does not match the query by its own rules, so the query is a keyword. It ranks a later
    -- keyword lower, which keeps these rows from crowding out apps.
    table.insert(entries, { Value = link, Text = text, Subtext = subtext, Keywords = { "", "", "", "", query } })
  end
  return entries
end

-- Walker splits what was typed at the first "#". This puts it together again.
function Choose(link, arguments, query)
  local typed = query or ""
  if arguments and arguments ~= "" and not typed:find("#", 1, true) then
    typed = typed .. "#" .. arguments
  end
  os.execute(omacrewctl .. " walker choose -- " .. quote(link) .. " " .. quote(typed))
end
