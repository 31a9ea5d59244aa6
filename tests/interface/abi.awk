# Reads `readelf --debug-dump=info` of abi.sh's probe. Prints a line for each function, public
# enumerator and member of a public struct. Typedefs and qualifiers are looked through, and a
# number is spelled by its kind and bits, so that only what a compiled caller relies on remains.
/^ *<[0-9]+><[0-9a-f]+>:/ {
    split($1, place, /[<>]+/)
    entry = at_depth[place[2]] = place[3]
    tag[entry] = $NF
    parent[entry] = at_depth[place[2] - 1]
    children[parent[entry]] = children[parent[entry]] " " entry
}
/DW_AT_name/ { name[entry] = $NF }
/DW_AT_type/ { match($0, /<0x[0-9a-f]+>/); type[entry] = substr($0, RSTART + 3, RLENGTH - 4) }
/DW_AT_byte_size/ { bytes[entry] = $NF }
/DW_AT_const_value|DW_AT_data_member_location/ { value[entry] = $NF }
/DW_AT_encoding/ {
    kind[entry] = /char/ ? "char" : /complex/ ? "c" : /float/ ? "f" : /unsigned/ ? "u" : "i"
}

function spelled(e,    list, count, i, text) {
    if (e == "") return "void"
    if (tag[e] ~ /base_type/) return kind[e] 8 * bytes[e]
    if (tag[e] ~ /pointer_type/) return spelled(type[e]) (tag[type[e]] ~ /subroutine/ ? "" : "*")
    if (tag[e] ~ /structure_type|enumeration_type/) return name[e]
    if (tag[e] ~ /unspecified_parameters/) return "..."
    if (tag[e] !~ /subroutine_type/) return spelled(type[e])
    count = split(children[e], list, " ")
    for (i = 1; i <= count; i++)
        if (tag[list[i]] ~ /parameter/) text = text (i > 1 ? "," : "") spelled(list[i])
    return "(" text ") " spelled(type[e])
}

function is_public(e) { return name[e] ~ /^(tsr|CBLAS)_/ }

# A struct whose first member is its size may grow.
function has_fixed_size(e,    list) {
    split(children[e], list, " ")
    return bytes[e] != "" && name[list[1]] != "size"
}

END {
    for (e in tag) {
        if (tag[e] ~ /variable/ && name[e] ~ /^abi_/) print substr(name[e], 5), spelled(type[e])
        if (tag[e] ~ /enumerator/ && is_public(parent[e])) print name[e], "=", value[e]
        if (tag[e] ~ /member/ && is_public(parent[e]))
            print name[parent[e]] "." name[e], spelled(type[e]), "at", value[e]
        if (tag[e] ~ /structure_type|enumeration_type/ && is_public(e) && has_fixed_size(e))
            print name[e], "has", bytes[e], "bytes"
    }
}
