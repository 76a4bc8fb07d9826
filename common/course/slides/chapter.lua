-- Finds what a chapter of the guide can show on a slide. Each exhibit is {kind =, words =, title =,
-- body =, notes =}. docs/guide/slides picks one by its kind and words. The last two are lists of blocks.
local chapter = {}
local stringify = pandoc.utils.stringify

local MOST_LINES = 24 -- of a listing that stays whole
local KINDS = {Table = 'table', BulletList = 'list', OrderedList = 'list', Para = 'text', BlockQuote = 'text'}

local function is_tag(block, tag) return block.t == 'RawBlock' and block.text:find(tag, 1, true) end

local function kind_of(block)
  if block.t == 'CodeBlock' then return ({console = 'output', sh = 'text'})[block.classes[1]] or 'code' end
  if block.t == 'Para' and block.content[1].t == 'Image' then return 'picture' end
  return KINDS[block.t]
end

local function is_prose(block) return kind_of(block) == 'text' or kind_of(block) == 'list' end

-- A long listing is cut only between functions: at a blank line that follows an unindented one.
local function parts_of(block)
  if kind_of(block) ~= 'code' or select(2, block.text:gsub('\n', '')) < MOST_LINES then return {block} end
  local sign, parts = block.classes[1] == 'diff' and '[-+ ]' or '', {}
  local marked = block.text:gsub('(\n' .. sign .. '[^%s][^\n]*)\n' .. sign:gsub('.+', '%0?') .. '\n', '%1\0')
  for text in marked:gmatch('[^\0]+') do table.insert(parts, pandoc.CodeBlock(text, block.attr)) end
  return parts
end

-- A point of a list is cut short on the slide, and is whole in the notes.
local function first_sentence(point)
  for i, inline in ipairs(point.content) do
    local words = {table.unpack(point.content, 1, i)}
    if inline.t == 'Str' and inline.text:match('[.?]$') and #stringify(words) > 60 then return pandoc.Plain(words) end
  end
end

local function words_of(blocks)
  return stringify(pandoc.Div(blocks):walk {
    CodeBlock = function(block) return pandoc.Plain(block.text) end,
    Image = function(image) return pandoc.Str(image.title) end,
  })
end

-- The nearest run of prose before blocks[at], or with a step of 1 after it, up to a heading or a fold.
local function prose_from(blocks, at, step)
  local found = pandoc.List()
  for i = at + step, step > 0 and #blocks or 1, step do
    local block = blocks[i]
    if is_prose(block) then
      found:insert(step > 0 and #found + 1 or 1, block)
    elseif block.t == 'Header' or is_tag(block, 'details') or kind_of(block) and #found > 0 then
      break
    end
  end
  return found
end

-- What stands before a fold is a question for the class, and the answer goes in its notes.
function chapter.exhibits(doc)
  local exhibits, title = pandoc.List(), nil
  local function add(kind, body, notes)
    exhibits:insert {kind = kind, words = title .. ' ' .. words_of(body), title = title, body = body, notes = notes}
  end
  for i, block in ipairs(doc.blocks) do
    if block.t == 'Header' then
      title = stringify(block)
    elseif is_tag(block, '<details') then
      add('question', prose_from(doc.blocks, i, -1), prose_from(doc.blocks, i, 1))
    elseif kind_of(block) == 'list' and title ~= 'Next' then
      add('list', {block:walk {Plain = first_sentence, Para = first_sentence}}, prose_from(doc.blocks, i + 1, -1))
    elseif kind_of(block) and not is_prose(block) then
      local notes = prose_from(doc.blocks, i, -1) .. prose_from(doc.blocks, i, 1)
      for _, part in ipairs(parts_of(block)) do add(kind_of(block), {part}, notes) end
    end
  end
  return exhibits
end

return chapter
