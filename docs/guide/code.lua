-- Listings and diffs as HTML: highlighted, and with one element per line so that a line can wrap.
local text = require('text_tools')
local code = {}

local LANGUAGES = {cu = 'cpp', cuh = 'cpp', cuda = 'cpp', h = 'c', mk = 'makefile', py = 'python', sh = 'bash'}
local CUDA_WORDS = {
  __global__ = 'kw', __device__ = 'kw', __host__ = 'kw', __shared__ = 'kw', __constant__ = 'kw',
  __restrict__ = 'kw', __launch_bounds__ = 'kw', __forceinline__ = 'kw',
  threadIdx = 'bu', blockIdx = 'bu', blockDim = 'bu', gridDim = 'bu',
  float2 = 'dt', float4 = 'dt', double2 = 'dt', uint4 = 'dt', dim3 = 'dt',
}

local function lines_of(source)
  local lines = {}
  for line in (source .. '\n'):gmatch('(.-)\n') do table.insert(lines, line) end
  return lines
end

-- Pandoc knows C++ but not CUDA. Whatever it has already marked, such as a comment, stays as it is.
local function with_cuda_words(line)
  return (('</span>' .. line):gsub('</span>([^<]*)', function(plain)
    return '</span>' .. plain:gsub('[%a_][%w_]*', function(word)
      return CUDA_WORDS[word] and ('<span class="%s">%s</span>'):format(CUDA_WORDS[word], word)
    end)
  end):sub(#'</span>' + 1))
end

-- The HTML of each line. For a language that pandoc does not know, it is only escaped.
local function highlighted(lines, language)
  local block = pandoc.CodeBlock(table.concat(lines, '\n'), {class = language})
  local written = pandoc.write(pandoc.Pandoc {block}, 'html5', {wrap_text = 'wrap-none'})
  local result = {}
  for line in (written:gsub('</code></pre>.*', '\n')):gmatch('</a>([^\n]*)</span>\n') do
    table.insert(result, language == 'cpp' and with_cuda_words(line) or line)
  end
  for i = #result + 1, #lines do result[i] = text.escape(lines[i]) end
  return result
end

-- The style sheet indents the rest of a wrapped line further than its start.
local function line_element(source, html, attributes)
  return ('<span %s style="--indent:%d">%s\n</span>'):format(attributes, #source:match('^[-+]? *'), html)
end

local function block(class, elements)
  return pandoc.RawBlock('html',
    ('<pre class="%s" tabindex="0"><code>%s</code></pre>'):format(class, table.concat(elements)))
end

local function diff(source)
  local lines, bodies, elements = lines_of(source), {}, {}
  for i, line in ipairs(lines) do bodies[i] = line:match('^@') and '' or line:sub(2) end
  for i, html in ipairs(highlighted(bodies, 'cpp')) do
    local sign = lines[i]:sub(1, 1)
    local class = ({['+'] = 'added', ['-'] = 'removed', ['@'] = 'gap'})[sign] or 'same'
    elements[i] = line_element(lines[i], class == 'gap' and text.escape(lines[i]) or text.escape(sign) .. html,
                               ('class="line %s"'):format(class))
  end
  return block('diff', elements)
end

-- A whole file has line numbers, as the simulator's reports do, and #L17 links to a line.
local function listing(source, language, is_whole_file)
  local lines, elements = lines_of(source), {}
  for i, html in ipairs(highlighted(lines, language)) do
    elements[i] = line_element(lines[i], html, is_whole_file and ('class="line" id="L%d"'):format(i) or 'class="line"')
  end
  return block(is_whole_file and 'listing numbered' or 'listing', elements)
end

-- A filter for CodeBlock. A program's output has columns, so it scrolls sideways and does not wrap.
function code.block(element)
  local language = element.classes[1] or 'text'
  if language == 'diff' then return diff(element.text) end
  if language == 'console' or language == 'text' or language == 'csv' then return nil end
  return listing(element.text, LANGUAGES[language] or language, element.classes:includes('whole-file'))
end

-- A filter for Code. An example stays on one line. One that may be too long for a phone is a box that
-- wraps only if it must, and then between its words, and not inside `--block` or `job->out`.
function code.inline(element)
  if #element.text <= 28 then return nil end
  return pandoc.RawInline('html', '<code class="long">' .. element.text:gsub('%S+', function(word)
    return (#word <= 24 and '<span class="whole">%s</span>' or '%s'):format(text.escape(word))
  end) .. '</code>')
end

return code
