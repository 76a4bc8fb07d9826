# A table, pivot or figure (`kind`) from recorded CSVs. docs/writing.md describes the `request`.

BEGIN { FS = "," }
{ sub(/\r$/, "") }

FNR == 1 {
    sub(/^\357\273\277/, "")
    for (i = 1; i <= NF; i++)
        is_column[header[i] = $i] = 1
    next
}

NF > 0 {
    records++
    for (i = 1; i <= NF; i++)
        cell[records, header[i]] = $i
    cell[records, "shape"] = cell[records, "rows"] "x" cell[records, "cols"]
    is_matrix += cell[records, "rows"] > 1
}

END {
    is_column["shape"] = 1
    COST = "cycles" in is_column ? "cycles" : "median_us"
    read_request()
    if (kind == "table")
        print_table()
    else if (kind == "pivot")
        print_pivot()
    else
        print figure()
}

function die(message) {
    print message " (" FILENAME ")"
    exit 1
}

# The request

function whole(text,    power) {
    return split(text, power, "^") == 2 ? sprintf("%.0f", power[1] ^ power[2]) : text
}

# A value as the CSV spells it. An underscore stands for a space, and 2^20 is the shape 1x1048576.
function spelt(column, text,    sides, r) {
    if (!(column in is_column))
        die("no column " column)
    if (column == "shape")
        text = split(text, sides, "x") == 2 ? whole(sides[1]) "x" whole(sides[2]) : "1x" whole(text)
    gsub(/_/, " ", text)
    for (r = 1; r <= records; r++)
        if (cell[r, column] == whole(text))
            return cell[r, column]
    die("no " column " " text)
}

function choose(column, text) {
    text = spelt(column, text)
    chosen[column, ++choices[column]] = text
    is_chosen[column, text] = 1
}

function read_request(    words, count, i, pair, values, n, k, past_at) {
    count = split(request, words, " ")
    for (i = 1; i <= count; i++)
        if (words[i] == "at") {
            past_at = 1
        } else if (words[i] ~ /^(mean|min|max)$/) {
            summary = words[i]
        } else if (words[i] ~ /^[a-z_]+=/) {
            split(words[i], pair, "=")
            n = split(pair[2], values, ",")
            for (k = 1; k <= n; k++)
                choose(pair[1], values[k])
        } else if (past_at) {
            choose("shape", words[i])
        } else {
            asked[++asks] = words[i]
        }
    if (asks == 0)
        die("nothing is asked for")
}

function is_kept(r,    column) {
    for (column in choices)
        if (!((column, cell[r, column]) in is_chosen))
            return 0
    return 1
}

function key_of(r, columns,    names, count, i, key) {
    count = split(columns, names, ",")
    for (i = 1; i <= count; i++) {
        if (!(names[i] in is_column))
            die("no column " names[i])
        key = key (i > 1 ? "," : "") cell[r, names[i]]
    }
    return key
}

# The values that the columns take: in the order that they were chosen, or else that of the file.
function keys_of(columns, keys,    count, r, seen) {
    if (columns in choices)
        for (; count < choices[columns]; count++)
            keys[count + 1] = chosen[columns, count + 1]
    else
        for (r = 1; r <= records; r++)
            if (is_kept(r) && !seen[key_of(r, columns)]++)
                keys[++count] = key_of(r, columns)
    if (!count)
        die("no record is left")
    return count
}

# The record of NAME or NAME@COLUMN=VALUE at a shape, or 0 if it was not timed there.
function record(name, shape,    part, column, value, r, found) {
    column = split(name, part, /[@=]/) == 3 ? part[2] : "name"
    value = spelt(column, column == "name" ? name : part[3])
    name = spelt("name", part[1])
    for (r = 1; r <= records; r++)
        if (cell[r, "name"] == name && cell[r, "shape"] == shape && cell[r, column] == value &&
            is_kept(r)) {
            if (found)
                die(name " has several records there; choose one with COLUMN=VALUE")
            found = r
        }
    return found
}

# Numbers

function grouped(text) {
    while (match(text, /^[0-9][0-9][0-9][0-9]+/))
        text = substr(text, 1, RLENGTH - 3) "," substr(text, RLENGTH - 2)
    return text
}

function rounded(x) {
    return grouped(sprintf(x >= 1000 ? "%.0f" : x >= 10 ? "%.1f" : "%.2f", x))
}

function shown(column, text,    sides, power) {
    if (column == "shape" && split(text, sides, "x") == 2) {
        if (is_matrix)
            return grouped(sides[1]) " × " grouped(sides[2])
        power = sides[2] > 1000 ? int(log(sides[2]) / log(2) + 0.5) : 0
        return power && 2 ^ power == sides[2] + 0 ? "2<sup>" power "</sup>" : grouped(sides[2])
    }
    if (column ~ /_us$/)
        return rounded(text + 0)
    if (column == "error_ulps" && text ~ /^[0-9]/)
        return rounded(text + 0)
    return column ~ /^(gpu|driver|toolkit|commit)$/ ? text : grouped(text)
}

# The same rule as measurably_differ in common/harness/gpu/race.c. Cycles have no spread.
function differ(x, y,    change) {
    change = cell[x, COST] / cell[y, COST] - 1
    if (COST == "median_us" && cell[x, "lower_us"] + 0 <= cell[y, "upper_us"] + 0 &&
        cell[y, "lower_us"] + 0 <= cell[x, "upper_us"] + 0)
        return 0
    return change >= 0.01 || change <= -0.01
}

function fastest(names, shape,    list, count, i, r, best) {
    count = split(names, list, ",")
    for (i = 1; i <= count; i++)
        if ((r = record(list[i], shape)) && (!best || cell[r, COST] + 0 < cell[best, COST] + 0))
            best = r
    return best
}

# Measures: NAME, NAME:GB/s, NAME:floor, NAME:over:RIVALS and NAME:COLUMN

function what(measure,    part) {
    return split(measure, part, ":") == 1 ? COST : part[2]
}

# "" if it was not timed. Sets `unchanged` for a speedup that cannot be told from 1.
function value_of(measure, shape,    part, how, r, rival) {
    split(measure, part, ":")
    how = what(measure)
    unchanged = 0
    if (!(how in is_column) && how != "over" && !(how ~ /^(floor|GB\/s)$/ && "bytes" in is_column))
        die("no measure " how)
    if (!(r = record(part[1], shape)))
        return ""
    if (how in is_column)
        return cell[r, how]
    if (how == "GB/s")
        return cell[r, "bytes"] / cell[r, COST] / 1000
    if (!(rival = fastest(how == "floor" ? "floor" : part[3], shape)))
        return ""
    unchanged = how == "over" && !differ(r, rival)
    return cell[rival, COST] / cell[r, COST]
}

function worded(how, value) {
    if (value == "")
        return "not timed"
    if (how == "over")
        return unchanged ? "no measurable change" : (value < 0.01 ? sprintf("%.3f", value) : rounded(value)) "×"
    if (how == "floor")
        return sprintf("%.0f%%", 100 * value)
    return how == "GB/s" ? grouped(sprintf("%.0f", value)) : shown(how, value)
}

function unit(how) {
    return how ~ /_us$/ ? "µs" : how == "error_ulps" ? "ulps" : how ~ /^(GB\/s|cycles)$/ ? how : ""
}

function heading(measure,    part, how) {
    split(measure, part, ":")
    how = what(measure)
    sub(/@/, " at ", part[1])
    if (how == "floor")
        return part[1] ", share of floor"
    if (how != "over")
        return part[1] " (" (unit(how) != "" ? unit(how) : how) ")"
    return "speedup of " part[1] " over " (gsub(/,/, " and ", part[3]) ? "the faster of " : "") part[3]
}

# The geometric mean, least or greatest over the shapes; with no summary, the one shape's value.
function summed_up(measure,    shapes, count, i, value, total) {
    count = keys_of("shape", shapes)
    if (summary == "" && count > 1)
        die("name one shape after `at`, or ask for the mean, min or max")
    for (i = 1; i <= count; i++) {
        if ((value = value_of(measure, shapes[i])) == "")
            die(measure " was not timed at " shapes[i])
        if (summary == "mean")
            total += log(value) / count
        else if (i == 1 || (summary == "min" ? value + 0 < total + 0 : value + 0 > total + 0))
            total = value
    }
    if (summary != "")
        unchanged = 0
    return worded(what(measure), summary == "mean" ? exp(total) : total)
}

# What is printed

function figure(    values, how) {
    if (asks > 1)
        die("a figure is one measure")
    if (asked[1] in is_column) {
        if (keys_of(asked[1], values) > 1)
            die("the records differ in " asked[1])
        return shown(asked[1], values[1])
    }
    how = unit(what(asked[1]))
    return summed_up(asked[1]) (how != "" ? " " how : "")
}

function label(column) {
    if (column == "shape")
        return is_matrix ? "rows × cols" : "n"
    gsub(/_/, " ", column)
    return column
}

function print_head(line, columns) {
    print line
    for (line = "|"; columns-- > 0;)
        line = line "--:|"
    print line
}

function print_table(    shapes, count, s, i, line) {
    line = "| " label("shape") " |"
    for (i = 1; i <= asks; i++)
        line = line " " heading(asked[i]) " |"
    print_head(line, asks + 1)
    count = keys_of("shape", shapes)
    for (s = 1; s <= count; s++) {
        line = "| " shown("shape", shapes[s]) " |"
        for (i = 1; i <= asks; i++)
            line = line " " worded(what(asked[i]), value_of(asked[i], shapes[s])) " |"
        print line
    }
    if (summary == "")
        return
    line = "| " (summary == "mean" ? "geometric mean" : summary "imum") " |"
    for (i = 1; i <= asks; i++)
        line = line " " (what(asked[i]) ~ /^(over|floor)$/ ? summed_up(asked[i]) : "") " |"
    print line
}

function pivot_cell(down, across,    r, found) {
    for (r = 1; r <= records; r++)
        if (is_kept(r) && key_of(r, asked[1]) == down && key_of(r, asked[2]) == across) {
            if (found)
                die("several records fall in one cell; choose among them with COLUMN=VALUE")
            found = r
        }
    return worded(asked[3], found ? key_of(found, asked[3]) : "")
}

function print_pivot(    downs, acrosses, height, width, names, sides, values, d, i, line, prefix) {
    if (asks != 3)
        die("a pivot takes three column names: down, across and the value")
    height = keys_of(asked[1], downs)
    width = keys_of(asked[2], acrosses)
    sides = split(asked[1], names, ",")
    for (i = 1; i <= sides; i++)
        line = line "| " label(names[i]) " "
    prefix = asked[2] ~ /^(name|data)$/ ? "" : label(asked[2]) " = "
    for (i = 1; i <= width; i++)
        line = line "| " prefix shown(asked[2], acrosses[i]) \
            (unit(asked[3]) != "" ? " (" unit(asked[3]) ") " : " ")
    print_head(line "|", sides + width)
    for (d = 1; d <= height; d++) {
        split(downs[d], values, ",")
        line = ""
        for (i = 1; i <= sides; i++)
            line = line "| " shown(names[i], values[i]) " "
        for (i = 1; i <= width; i++)
            line = line "| " pivot_cell(downs[d], acrosses[i]) " "
        print line "|"
    }
}
