# awk -v exercises="01 02" -f rubric.awk RUBRIC
#
# The one reader of the rubric. For each exercise and each stage, worst first, it prints
# "NN STAGE MARKS PHRASE", with the exercise's weight applied. It exits with 2 at a bad line.

function refuse(line, why) {
    printf "%s:%d: %s\n", FILENAME, line, why >"/dev/stderr"
    refused = 1
    exit 2
}

function is_number(text) { return text ~ /^([0-9]+\.?[0-9]*|\.[0-9]+)$/ }

function claim(what) {
    if (what in line_of)
        refuse(FNR, "'" what "' is on line " line_of[what] " already. Keep one of the two.")
    line_of[what] = FNR
}

function read_weight(    number) {
    sub(/[ \t]+#.*/, "")
    number = tolower($2)
    sub(/^ex/, "", number)
    if (NF != 3 || number !~ /^[0-9][0-9]?$/ || !is_number($3))
        refuse(FNR, "write a weight with the exercise and then the factor, as in: weight 03 1.5")
    number = sprintf("%02d", number + 0)
    if (!index(exercises, number))
        refuse(FNR, "there is no exercise " number ".")
    claim("weight " number)
    weight[number] = $3 + 0
}

function read_stage(stage) {
    claim(stage)
    if (!is_number($2))
        refuse(FNR, "the rubric needs a line for '" stage "' with marks such as 7 or 7.5, not '" $2 "'.")
    marks[stage] = $2 + 0
    sub(/^[ \t]*[^ \t]+[ \t]+[^ \t]+[ \t]*/, "")
    sub(/[. \t]+$/, "")
    phrase[stage] = $0 == "" ? stage : $0
}

BEGIN {
    STAGES = "void wrong faulty slow pass"
    count = split(STAGES, stages, " ")
}

{
    sub(/^\357\273\277/, "")
    sub(/\r$/, "")
    gsub(/\302\240/, " ")
    word = tolower($1)
}
word == "" || word ~ /^#/ { next }
word == "weight" { read_weight(); next }
index(" " STAGES " ", " " word " ") { read_stage(word); next }
{ refuse(FNR, "'" $1 "' is not 'weight' or one of the stages: " STAGES ".") }

END {
    if (refused)
        exit 2
    for (i = 1; i <= count; i++) {
        stage = stages[i]
        if (!(stage in marks))
            refuse(FNR, "the rubric needs a line for '" stage "', with marks such as 7 or 7.5 and then a phrase.")
        if (i > 1 && marks[stage] < marks[worse])
            refuse(line_of[stage], "'" stage "' has fewer marks than '" worse "' on line " line_of[worse] ", which is a worse stage.")
        worse = stage
    }
    if (marks["pass"] == 0)
        refuse(line_of["pass"], "'pass' has no marks, so every student would get 0.")
    for (e = 1; e <= split(exercises, numbers, " "); e++)
        for (i = 1; i <= count; i++)
            printf "%s %s %.10g %s\n", numbers[e], stages[i],
                marks[stages[i]] * (numbers[e] in weight ? weight[numbers[e]] : 1), phrase[stages[i]]
}
