-- Reads text, and makes it safe to put in HTML or in a script.
local text = {}

-- A file's text, with no BOM and with LF line ends.
function text.read(path)
  local file = assert(io.open(path, 'rb'))
  local bytes = file:read('a')
  file:close()
  return (bytes:gsub('^\u{feff}', ''):gsub('\r\n', '\n'))
end

function text.escape(words)
  return (words:gsub('[&<>"]', {['&'] = '&amp;', ['<'] = '&lt;', ['>'] = '&gt;', ['"'] = '&quot;'}))
end

function text.json_string(words)
  return '"' .. words:gsub('[\0-\31"\\<]', function(c) return ('\\u%04x'):format(c:byte()) end) .. '"'
end

return text
