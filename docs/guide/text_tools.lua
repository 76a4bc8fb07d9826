-- Makes any text safe to put in HTML or in a script.
local text = {}

function text.escape(words)
  return (words:gsub('[&<>"]', {['&'] = '&amp;', ['<'] = '&lt;', ['>'] = '&gt;', ['"'] = '&quot;'}))
end

function text.json_string(words)
  return '"' .. words:gsub('[\0-\31"\\<]', function(c) return ('\\u%04x'):format(c:byte()) end) .. '"'
end

return text
