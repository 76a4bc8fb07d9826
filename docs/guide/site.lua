-- Writes the site, and book.html for the PDF, into GUIDE_OUT. GUIDE_ORDER lists parts and pages.
-- Whatever those pages link to, in Markdown or not, becomes a page of the site as well.
PANDOC_VERSION:must_be_at_least('2.17', 'make guide needs pandoc %s or later, and this is %s')

package.path = 'docs/guide/?.lua;' .. package.path
local answers, code, search_index = require('answers'), require('code'), require('search_index')
local escape, read_text = require('text_tools').escape, require('text_tools').read

local OUT = os.getenv('GUIDE_OUT')
local LONG_CHAPTER = 9000 -- bytes of Markdown
local WIDEST_ON_PHONE = 560 -- pixels of a plot whose words can still be read when it is shrunk to fit

-- Files and names

local function read(path)
  local file = io.open(path, 'rb')
  if not file then return nil end
  local text = file:read('a') -- nil for a folder
  file:close()
  return text
end

local function write(name, text)
  assert(assert(io.open(OUT .. '/' .. name, 'wb')):write(text)):close()
end

local function fill(template, fields)
  return (read('docs/guide/' .. template):gsub('{{(%a+)}}', fields))
end

-- The repository path that a link on a page leads to. A folder means its README, if it has one.
local function resolve(page, link)
  local parts = {}
  for part in (page.path:gsub('[^/]*$', '') .. link:gsub('%%20', ' ')):gmatch('[^/]+') do
    if part == '..' then table.remove(parts) elseif part ~= '.' then table.insert(parts, part) end
  end
  local path = table.concat(parts, '/')
  local readme = path == '' and 'README.md' or path .. '/README.md'
  return read(readme) and readme or path
end

local function flat_name(path)
  return (path:gsub('^docs/(.*%.md)$', '%1'):gsub('/README%.md$', ''):gsub('%.md$', '')
              :gsub('^%.', ''):gsub('[^%w._-]', '-'))
end

-- Pages

local function names_in(folder)
  return pandoc.pipe('ls', {'--', folder .. '/'}, ''):gmatch('[^\n]+')
end

local function folder_document(path)
  local items = {}
  for name in names_in(path) do
    table.insert(items, pandoc.Plain {pandoc.Link(name, path:match('[^/]*$') .. '/' .. name)})
  end
  return pandoc.Pandoc {pandoc.Header(1, path .. '/'), pandoc.BulletList(items)}
end

local function document(path)
  if not read(path) then return folder_document(path) end
  local text = read_text(path)
  if path:match('%.md$') then return pandoc.read(text, 'gfm') end
  local language = path == 'Makefile' and 'mk' or path:match('%.(%w+)$') or 'text'
  return pandoc.Pandoc {pandoc.Header(1, path),
                        pandoc.CodeBlock(text:gsub('\n$', ''), {class = language .. ' whole-file'})}
end

local pages, page_at, is_taken = {}, {}, {index = true, contents = true, book = true, search = true}

-- docs/exercises.md and exercises/ would otherwise share a name.
local function new_name(name)
  if is_taken[name] then return new_name(name .. '_') end
  is_taken[name] = true
  return name
end

local function page_for(path)
  if not page_at[path] then
    local doc = document(path)
    local heading = doc.blocks:find_if(function(block) return block.t == 'Header' end)
    local title = heading and pandoc.utils.stringify(heading) or path
    page_at[path] = {path = path, name = path == 'README.md' and 'index' or new_name(flat_name(path)),
                     doc = doc, plain_title = title, title = escape(title)}
    table.insert(pages, page_at[path])
  end
  return page_at[path]
end

local function copy_of(path)
  write(flat_name(path), assert(read(path), 'there is no ' .. path))
  return flat_name(path)
end

-- Rendering

local function html(text) return pandoc.RawBlock('html', text) end

local function without_comment(raw)
  if raw.text:match('^%s*<!%-%-.*%-%->%s*$') then return {} end
end

-- On a narrow screen a table scrolls sideways, but its last column of speedups stays in view.
local function scrolling_table(element)
  local pinned = 0
  for i, cell in ipairs(element.head.rows[1] and element.head.rows[1].cells or {}) do
    if pandoc.utils.stringify(cell.contents):match('^speedup') then pinned = i end
  end
  for _, row in ipairs(pinned > 0 and element.head.rows .. element.bodies[1].body or {}) do
    row.cells[pinned].attr = {class = 'pinned'}
  end
  return pandoc.Div({element}, {class = 'table'})
end

local function rendered(doc, medium)
  doc = doc:walk {
    RawInline = without_comment,
    RawBlock = without_comment,
    CodeBlock = code.block,
    Table = scrolling_table,
  }:walk(medium):walk {Code = code.inline}
  return pandoc.write(doc, 'html5', {wrap_text = 'wrap-preserve'})
end

-- Calls visit(path, anchor) for a link inside the repository, and leaves any other alone.
local function follow(page, link, visit)
  if link.target:match('^%a+:') then return nil end
  local target, anchor = link.target:match('^([^#]*)(.*)$')
  return visit(target == '' and page.path or resolve(page, target), anchor)
end

-- A step's chapter links to each of its source files under its title, and each file links back.
-- `mine.cu` is the reader's own.
local function with_source_links(page)
  local folder, file = page.path:match('^(steps/[^/]+)/([^/]+)$')
  local links = pandoc.List()
  if file == 'README.md' then
    for name in names_in(folder) do
      if name:match('%.cu$') and name ~= 'mine.cu' then
        links:insert(name == 'kernel.cu' and 1 or #links + 1, pandoc.Link(name, name))
      end
    end
    links:insert(1, pandoc.Span('The whole code:'))
  elseif file and read(folder .. '/README.md') then
    links:insert(pandoc.Link('Back to the chapter', 'README.md'))
  else
    return page.doc
  end
  local blocks = page.doc.blocks:clone()
  blocks:insert(2, pandoc.Div(pandoc.Plain(links), {class = 'sources'}))
  return pandoc.Pandoc(blocks)
end

-- A long chapter lists its sections under its title.
local function with_section_links(page, doc)
  local links = pandoc.List()
  for _, block in ipairs(doc.blocks) do
    if block.t == 'Header' and block.level == 2 then
      links:insert(pandoc.Plain {pandoc.Link(pandoc.utils.stringify(block), '#' .. block.identifier)})
    end
  end
  if not page.number or #links < 4 or #read(page.path) < LONG_CHAPTER then return doc end
  local blocks = doc.blocks:clone()
  blocks:insert(2, pandoc.Div(pandoc.BulletList(links), {class = 'sections', role = 'navigation', ['aria-label'] = 'Sections'}))
  return pandoc.Pandoc(blocks)
end

local function on_site(page)
  return {
    Link = function(link)
      return follow(page, link, function(path, anchor)
        link.target = path:match('%.svg$') and copy_of(path) or page_for(path).name .. '.html' .. anchor
        return link
      end)
    end,
    -- The stepper can reach into a picture only if it is part of the page.
    Image = function(image)
      local path = resolve(page, image.src)
      image.src = copy_of(path)
      if not read(path):find('class="step"', 1, true) then
        local width = tonumber(read(path):match('<svg[^>]-%swidth="(%d+)"')) or 0
        return pandoc.Link({image}, image.src, '', {class = width > WIDEST_ON_PHONE and 'wide-plot' or 'plot'})
      end
      return pandoc.RawInline('html', ('<span class="stepper" role="group" aria-label="%s">%s</span>')
        :format(escape(pandoc.utils.stringify(image.caption)), read(path)))
    end,
  }
end

local function in_book(page)
  return {
    Header = function(header)
      header.identifier = page.name .. '--' .. header.identifier
      return header
    end,
    Link = function(link)
      return follow(page, link, function(path, anchor)
        local target = page_at[path]
        if not (target and target.number) then return link.content end
        link.target = '#' .. target.name .. anchor:gsub('#', '--')
        return link
      end)
    end,
    Image = function(image)
      image.src = flat_name(resolve(page, image.src))
      return image
    end,
    RawBlock = function(raw)
      return html((raw.text:gsub('<details', '<details open'))) -- one in a list stays where it is
    end,
  }
end

-- The reading order

local parts, chapters = {}, {}
for line in os.getenv('GUIDE_ORDER'):gmatch('[^\n]+') do
  if line:match('^#') then
    table.insert(parts, {title = line:sub(3)})
  else
    table.insert(chapters, page_for(line))
    table.insert(parts[#parts], page_for(line))
    page_for(line).number = #chapters
  end
end

-- `address` is a format that makes a link from a page's name.
local function contents(address, current)
  local lines = {}
  for _, part in ipairs(parts) do
    if #part > 0 then
      table.insert(lines, '<h2>' .. escape(part.title) .. '</h2><ul>')
      for _, page in ipairs(part) do
        table.insert(lines, ('<li><a href="%s"%s>%s</a></li>'):format(
          address:format(page.name), page == current and ' aria-current="page"' or '', page.title))
      end
      table.insert(lines, '</ul>')
    end
  end
  return table.concat(lines, '\n')
end

local function turn_to(page, rel, word)
  if not page then return '' end
  return ('<a rel="%s" href="%s.html"><small>%s</small>%s</a>'):format(rel, page.name, word, page.title)
end

local function turn(number)
  if not number then return '' end
  return turn_to(chapters[number - 1], 'prev', 'Previous') .. turn_to(chapters[number + 1], 'next', 'Next')
end

-- README.md is the site's first page, and gives the PDF its title and its first words.
local front = page_for('README.md')
local first_words = front.doc.blocks:find_if(function(block) return block.t == 'Para' end)
local cover = ('<h1>%s</h1>\n<p>%s</p>'):format(front.title, escape(pandoc.utils.stringify(first_words)))

write('contents.html', fill('page.html', {
  title = 'Contents', guide = front.title, contents = '', turn = '',
  body = '<h1>Contents</h1><nav class="contents" aria-label="All pages">' .. contents('%s.html') .. '</nav>',
}))

for _, page in ipairs(pages) do -- the list grows as links are followed
  write(page.name .. '.html', fill('page.html', {
    title = page.title, guide = front.title, contents = contents('%s.html', page),
    body = rendered(with_section_links(page, with_source_links(page)), on_site(page)),
    turn = turn(page == front and 0 or page.number),
  }))
end

write('search.html', fill('page.html', {
  title = 'Search', guide = front.title, contents = contents('%s.html'), turn = '', body = fill('search.html', {}),
}))
write('search-index.js', search_index.script(pages))

local sections = {}
for i, page in ipairs(chapters) do
  local doc = pandoc.Pandoc(answers.moved_to_end(page.doc:walk(in_book(page)).blocks, page.name))
  sections[i] = ('<section id="%s">\n%s\n</section>'):format(page.name, rendered(doc, {}))
end
write('book.html', fill('book.html', {
  title = front.title, cover = cover, contents = contents('#%s'), body = table.concat(sections, '\n'),
}))
