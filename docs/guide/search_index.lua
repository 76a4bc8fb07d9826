-- The text that search.js looks through, with one entry per section of a page. It is written as a
-- script, because a page that is opened from file:// may load a script but may not fetch data.
local text = require('text_tools')
local index = {}

local function words_of(block)
  local pieces = {}
  local function add(element)
    table.insert(pieces, element.text or pandoc.utils.stringify(element))
  end
  pandoc.Div(block):walk {Para = add, Plain = add, CodeBlock = add}
  return table.concat(pieces, ' ')
end

local function without_markup(doc)
  return doc:walk {RawInline = function(raw) return raw.text == '<sup>' and pandoc.Str('^') or {} end}
end

local function sections_of(page)
  local sections = {{anchor = '', heading = '', words = {}}}
  for _, block in ipairs(without_markup(page.doc).blocks) do
    if block.t ~= 'Header' then
      table.insert(sections[#sections].words, words_of(block))
    elseif block.level > 1 then
      table.insert(sections, {anchor = '#' .. block.identifier, heading = pandoc.utils.stringify(block), words = {}})
    end
  end
  return sections
end

-- Answers and hints for exercises are left out, and so are files of timings.
local function is_searched(page)
  return page.path:match('%.md$') and not (page.path:match('^solutions/') or page.path:match('/hints%.md$'))
    or page.path:match('^steps/.*%.cu$') or page.path:match('^examples/.*%.cu$')
end

function index.script(pages)
  local entries = {}
  for _, page in ipairs(pages) do
    for _, section in ipairs(is_searched(page) and sections_of(page) or {}) do
      table.insert(entries, ('{url:%s,page:%s,heading:%s,text:%s}'):format(
        text.json_string(page.name .. '.html' .. section.anchor), text.json_string(page.plain_title),
        text.json_string(section.heading), text.json_string((table.concat(section.words, ' '):gsub('[ \n]+', ' ')))))
    end
  end
  return 'const SEARCH_INDEX = [\n' .. table.concat(entries, ',\n') .. '\n];\n'
end

return index
