// Parses the metadata of an EventPipe event.
#include "clrscope/event_reading.h"

namespace clrscope {
namespace {

constexpr int deepest_event_field = 32;

enum class MetadataTag : std::uint8_t { opcode = 1, fields = 2 };

// The first list of fields puts each name after its type. An event with an array leaves it empty, and has a tag with
// a second list, where a size and the name come first.
enum class FieldList { first, second };

std::vector<EventField> read_event_fields(PayloadReader& reader, FieldList list, int depth);

void read_field_type(PayloadReader& reader, FieldList list, int depth, EventField& field) {
    if (depth > deepest_event_field) throw HResultError(HResult::bad_metadata);
    field.type = *reader.read<EventParameterType>();
    if (field.type == EventParameterType::object) field.fields = read_event_fields(reader, list, depth + 1);
    if (field.type == EventParameterType::array) read_field_type(reader, list, depth + 1, field.fields.emplace_back());
}

std::vector<EventField> read_event_fields(PayloadReader& reader, FieldList list, int depth) {
    std::vector<EventField> fields;
    for (auto left = *reader.read<std::uint32_t>(); left > 0; --left) {
        EventField& field = fields.emplace_back();
        if (list == FieldList::second) {
            reader.read<std::uint32_t>().check();
            field.name = *reader.read_string();
        }
        read_field_type(reader, list, depth, field);
        if (list == FieldList::first) field.name = *reader.read_string();
    }
    return fields;
}

}  // namespace

Result<EventMetadata> parse_event_metadata(Blob metadata) try {
    PayloadReader reader(metadata);
    EventMetadata event;
    event.id = *reader.read<std::uint32_t>();
    event.name = *reader.read_string();
    event.keywords = *reader.read<std::uint64_t>();
    event.version = *reader.read<std::uint32_t>();
    event.level = *reader.read<EventLevel>();
    event.fields = read_event_fields(reader, FieldList::first, 0);
    while (!reader.rest().empty()) {
        const auto size = *reader.read<std::uint32_t>();
        const auto tag = *reader.read<MetadataTag>();
        PayloadReader tagged(*reader.read_bytes(size));
        if (tag == MetadataTag::opcode) event.opcode = *tagged.read<std::uint8_t>();
        if (tag == MetadataTag::fields) event.fields = read_event_fields(tagged, FieldList::second, 0);
    }
    // A self-describing event wraps its fields in an object without a name, which takes no bytes of the payload.
    if (event.fields.size() == 1 && event.fields[0].type == EventParameterType::object && event.fields[0].name.empty())
        event.fields = std::vector(std::move(event.fields[0].fields));
    return event;
} catch (const HResultError&) {
    return HResult::bad_metadata;
}

}  // namespace clrscope
