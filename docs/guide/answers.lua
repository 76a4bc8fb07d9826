-- Paper cannot fold, so the PDF moves each folded answer to the end of its chapter.
local answers = {}

local function is_html(block, pattern)
  return block.t == 'RawBlock' and block.format == 'html' and block.text:match(pattern)
end

local function link(words, target, identifier)
  return pandoc.Link(words, '#' .. target, '', {id = identifier})
end

-- Answers are lettered, because a chapter's questions have numbers of their own.
local function letter(number)
  return number <= 26 and string.char(64 + number) or tostring(number)
end

-- Returns the blocks of a chapter with its answers moved. `name` makes the anchors unique.
function answers.moved_to_end(blocks, name)
  local kept, moved = pandoc.List(), pandoc.List()
  local count, depth, section = 0, 0, nil
  for _, block in ipairs(blocks) do
    local opens = is_html(block, '^%s*<details') and not is_html(block, '</details>')
    if opens and depth == 0 then
      count = count + 1
      local label, id = 'Answer ' .. letter(count), name .. '--answer-' .. count
      kept:insert(pandoc.Div(pandoc.Para {link(label .. ' is at the end of the chapter.', id, id .. '-asked')},
                             {class = 'see-answer'}))
      moved:insert(pandoc.Header(3, {link(label .. (section and ' (' .. section .. ')' or ''), id .. '-asked', '')},
                                 {id = id}))
      -- Text that follows the summary with no blank line is part of the same HTML block.
      moved:insert(pandoc.RawBlock('html', (block.text:gsub('<details[^>]*>', ''):gsub('<summary>.-</summary>', ''))))
      depth = 1
    elseif depth == 0 then
      if block.t == 'Header' and block.level > 1 then section = pandoc.utils.stringify(block) end
      kept:insert(block)
    else
      depth = depth + (opens and 1 or is_html(block, '^%s*</details>') and -1 or 0)
      if depth > 0 then moved:insert(block) end
    end
  end
  if count > 0 then
    moved:insert(1, pandoc.Header(2, 'Answers', {id = name .. '--all-answers'}))
    kept:insert(pandoc.Div(moved, {class = 'answers'}))
  end
  return kept
end

return answers
