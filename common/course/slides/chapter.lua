-- Turns a chapter of the guide into slides. A slide is {title =, body =, notes =}, and the last two
-- are lists of blocks. Each picture, listing and table gets one, and the prose around it is its notes.
local chapter = {}

local MOST_LINES = 24 -- of a listing, on one slide

local function is_picture(block) return block.t == 'Para' and #block.content == 1 and block.content[1].t == 'Image' end
local function is_shown(block) return block.t == 'CodeBlock' or block.t == 'Table' or is_picture(block) end
local function is_tag(block, tag) return block.t == 'RawBlock' and block.text:find(tag, 1, true) end

local function first_sentence(paragraph)
  local words = pandoc.List()
  for _, inline in ipairs(paragraph.content) do
    words:insert(inline)
    if inline.t == 'Str' and inline.text:match('[.?]$') and #pandoc.utils.stringify(words) > 60 then break end
  end
  return {pandoc.Plain(words)}
end

-- A long listing is cut after a blank line if there is one, into parts of about the same length.
local function parts_of(block)
  if block.t ~= 'CodeBlock' then return {block} end
  local lines, parts, first = {}, {}, 1
  for line in (block.text .. '\n'):gmatch('(.-)\n') do table.insert(lines, line) end
  while #lines - first >= MOST_LINES do
    local left = #lines - first + 1
    local even = first + math.ceil(left / math.ceil(left / MOST_LINES)) - 1
    local last = even
    for i = first + 5, math.min(first + MOST_LINES, #lines - 4) do
      if lines[i]:match('^[-+ ]?$') and (last == even or math.abs(i - even) < math.abs(last - even)) then last = i end
    end
    table.insert(parts, pandoc.CodeBlock(table.concat(lines, '\n', first, last), block.attr))
    first = last + 1
  end
  table.insert(parts, pandoc.CodeBlock(table.concat(lines, '\n', first), block.attr))
  return parts
end

-- Where there is nothing to show, the slide has the opening of each paragraph, or its only one.
local function add_passage(slides, title, blocks)
  local first, notes, openings = #slides + 1, pandoc.List(), pandoc.List()
  for _, block in ipairs(blocks) do
    if is_shown(block) then
      for _, part in ipairs(parts_of(block)) do
        if #slides >= first then notes = pandoc.List() end
        slides:insert {title = title, body = {part}, notes = notes}
      end
    elseif block.t ~= 'RawBlock' then
      notes:insert(block)
      if block.t == 'Para' then openings:insert(first_sentence(block)) end
      if block.t == 'BulletList' then
        for _, item in ipairs(block.content) do openings:insert(first_sentence(item[1])) end
      end
    end
  end
  if #slides < first and #openings > 0 then
    slides:insert {title = title, body = #openings > 1 and {pandoc.BulletList(openings)} or {notes[1]}, notes = notes}
  end
end

-- What stands before a fold is a question for the class. Its answer is in the notes, and anything
-- that the answer shows comes on the next slides.
local function add_section(slides, title, blocks)
  local before, fold = pandoc.List(), nil
  for _, block in ipairs(blocks) do
    if is_tag(block, '<details') then
      fold = pandoc.List()
    elseif is_tag(block, '</details>') then
      local asked = #before
      while asked > 0 and not is_picture(before[asked]) and before[asked].t ~= 'Table' and
          not (before[asked].t == 'CodeBlock' and before[asked].classes[1] ~= 'sh' and title ~= 'Questions') do
        asked = asked - 1
      end
      add_passage(slides, title, {table.unpack(before, 1, asked)})
      local question = pandoc.List {table.unpack(before, asked + 1)}:filter(function(b) return b.t ~= 'RawBlock' end)
      if #question > 0 then
        slides:insert {title = title, body = question, notes = fold:filter(function(b) return b.t ~= 'RawBlock' and not is_shown(b) end)}
      end
      if fold:find_if(is_shown) then add_passage(slides, 'What happens', fold) end
      before, fold = pandoc.List(), nil
    else
      (fold or before):insert(block)
    end
  end
  add_passage(slides, title, before)
end

function chapter.slides(doc)
  local slides, blocks = pandoc.List(), pandoc.List()
  local title = pandoc.utils.stringify(doc.blocks[1])
  slides:insert {title = title, body = {}, notes = {}, class = 'cover'}
  for i = 2, #doc.blocks + 1 do
    local block = doc.blocks[i]
    if block and block.t ~= 'Header' then
      blocks:insert(block)
    else
      if title ~= 'Next' then add_section(slides, title, blocks) end
      title, blocks = block and pandoc.utils.stringify(block), pandoc.List()
    end
  end
  return slides
end

return chapter
