package io.leasewatch.cli.task;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Json;
import java.io.ByteArrayInputStream;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads CloudFormation's YAML into the JSON that it stands for: {@code !Ref X} becomes {@code {"Ref": "X"}}. */
public final class YamlFiles {
    private static final int MOST_NODES = 500_000;
    private static final int DEEPEST = 100;

    /** CloudFormation's own limit. SnakeYAML's time grows with the square of a value's length. */
    private static final int MOST_BYTES = 1 << 20;

    private final Set<Node> enclosing = Collections.newSetFromMap(new IdentityHashMap<>());
    private int nodes;

    private YamlFiles() {}

    /** Only the tree of nodes is built, so a tag never makes an object. SnakeYAML's own message quotes the file. */
    static JsonNode read(byte[] bytes) {
        if (bytes.length > MOST_BYTES) {
            throw new UserError("it is YAML of over 1 MiB, which is more than CloudFormation takes; split it");
        }
        var options = new LoaderOptions();
        options.setNestingDepthLimit(DEEPEST);
        options.setMaxAliasesForCollections(1000);
        options.setCodePointLimit(bytes.length + 1);
        try {
            Node root = new Yaml(options).compose(new UnicodeReader(new ByteArrayInputStream(bytes)));
            return root == null ? NullNode.getInstance() : new YamlFiles().convert(root, 0);
        } catch (MarkedYAMLException e) {
            String where = e.getProblemMark() == null
                    ? "it"
                    : "line " + (e.getProblemMark().getLine() + 1);
            throw new UserError(where + " is not YAML; give one document, indented with spaces");
        } catch (YAMLException e) {
            throw new UserError(
                    "it is not YAML in UTF-8 or UTF-16, or it nests more than " + DEEPEST + " deep; correct it");
        }
    }

    public static String write(JsonNode json) {
        var options = new DumperOptions();
        options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        options.setIndicatorIndent(2);
        options.setIndentWithIndicator(true);
        options.setSplitLines(false);
        return new Yaml(options).dump(Json.MAPPER.convertValue(json, Object.class));
    }

    private JsonNode convert(Node node, int depth) {
        if (++nodes > MOST_NODES || depth > DEEPEST) {
            throw new UserError("its aliases expand to more than CloudFormation would take; use fewer");
        }
        if (!enclosing.add(node)) {
            throw new UserError(line(node) + " starts a value that contains or merges itself; remove that alias");
        }
        JsonNode value = untagged(node, depth);
        enclosing.remove(node);
        String tag = node.getTag().getValue();
        if (!tag.startsWith("!")) {
            return value;
        }
        return JsonNodeFactory.instance.objectNode().set(tag.equals("!Ref") ? "Ref" : "Fn::" + tag.substring(1), value);
    }

    private JsonNode untagged(Node node, int depth) {
        if (node instanceof MappingNode mapping) {
            return object(mapping, depth);
        }
        if (node instanceof SequenceNode sequence) {
            ArrayNode list = JsonNodeFactory.instance.arrayNode();
            sequence.getValue().forEach(member -> list.add(convert(member, depth + 1)));
            return list;
        }
        String text = ((ScalarNode) node).getValue();
        if (node.getTag().equals(Tag.BOOL)) {
            return BooleanNode.valueOf(text.matches("(?i)true|yes|on"));
        }
        return node.getTag().equals(Tag.NULL) ? NullNode.getInstance() : TextNode.valueOf(text);
    }

    /** SnakeYAML's own merging never ends on a mapping that merges itself. */
    private ObjectNode object(MappingNode mapping, int depth) {
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        Set<String> own = new HashSet<>();
        for (NodeTuple entry : mapping.getValue()) {
            JsonNode value = convert(entry.getValueNode(), depth + 1);
            if (entry.getKeyNode().getTag().equals(Tag.MERGE)) {
                for (JsonNode merged : value.isArray() ? value : List.of(value)) {
                    if (!merged.isObject()) {
                        throw new UserError(line(entry.getKeyNode()) + " merges what is not a mapping; correct it");
                    }
                    merged.forEachEntry(object::putIfAbsent);
                }
                continue;
            }
            String key = convert(entry.getKeyNode(), depth + 1).asText();
            if (!own.add(key)) {
                throw new UserError(line(entry.getKeyNode()) + " repeats a key; remove one of the two");
            }
            object.set(key, value);
        }
        return object;
    }

    private static String line(Node node) {
        return "line " + (node.getStartMark().getLine() + 1);
    }
}
