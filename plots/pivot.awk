# Turns a CSV of `make bench` into a table for gnuplot.
#   awk -v down=shape -v across=name -v value=median_us -f pivot.awk dot.csv
# A row for each `down` and a column for each `across`, in the order that they first appear. The
# columns "down" and "bytes" come first. What was not measured is NaN. Only the records that hold
# the text `only` count. With no `value` it prints the GPU's name.
BEGIN { FS = "," }

{ gsub(/\r|"/, "") }

NR == 1 {
    sub(/^[^a-z]*/, "") # a byte order mark
    for (i = 1; i <= NF; i++)
        at[$i] = i
    if (!("name" in at && "gpu" in at)) {
        print FILENAME " has no columns name and gpu with commas between them" > "/dev/stderr"
        exit 2
    }
    next
}

NF == 0 || (only != "" && !index($0, only)) { next }

value == "" {
    print $at["gpu"]
    exit
}

{
    row = field(down)
    column = field(across)
    if (!(row in bytes))
        rows[++row_count] = row
    bytes[row] = "bytes" in at ? $at["bytes"] : 0
    if (!(column in seen))
        seen[columns[++column_count] = column]
    cell[row, column] = $at[value]
}

END {
    for (r = 0; r <= row_count && row_count > 0; r++) {
        printf "%s %s", (r ? quoted(rows[r]) : "down"), (r ? bytes[rows[r]] : "bytes")
        for (c = 1; c <= column_count; c++) {
            key = rows[r] SUBSEP columns[c]
            printf " %s", (r == 0 ? quoted(columns[c]) : (key in cell) ? cell[key] : "NaN")
        }
        print ""
    }
}

# Besides the CSV's columns there are "shape", for people to read, and "sides", for gnuplot.
function field(name) {
    if (name == "sides")
        return $at["rows"] "x" $at["cols"]
    if (name != "shape")
        return $at[name]
    return ($at["rows"] == 1 ? "n = " : grouped($at["rows"]) " x ") grouped($at["cols"])
}

function quoted(text) {
    return text ~ /^[0-9]+$/ ? text : "\"" text "\""
}

function grouped(digits,    cut) {
    cut = length(digits) - 3
    return cut <= 0 ? digits : grouped(substr(digits, 1, cut)) "," substr(digits, cut + 1)
}
