package io.leasewatch.cli.task;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.leasewatch.core.UserError;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads JSON as people save it, and writes it as the AWS CLI does. */
public final class JsonFiles {
    private static final int MOST_BYTES = 32 << 20;
    private static final int MOST_TREE_BYTES = 4 << 20;
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
            // ASCII survives any console's code page on its way to a file.
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .build();

    private JsonFiles() {}

    /** Reads the value that a parser is at. */
    interface Reading<T> {
        T from(JsonParser json) throws IOException;
    }

    /** A tree takes up to 30 times the memory of its text, so only a small file is read whole. */
    static JsonNode read(byte[] bytes) {
        if (bytes.length > MOST_TREE_BYTES) {
            throw new UserError(
                    "it is over 4 MiB, far more than ECS or CloudFormation takes; give one definition or template");
        }
        return stream(
                bytes, json -> json.hasCurrentToken() ? json.<JsonNode>readValueAsTree() : MissingNode.getInstance());
    }

    /** Jackson tells UTF-8 from UTF-16 by itself, with a byte-order mark or without. */
    static <T> T stream(byte[] bytes, Reading<T> reading) {
        try (JsonParser json = MAPPER.createParser(bytes)) {
            json.nextToken();
            T value = reading.from(json);
            if (json.nextToken() != null) {
                throw new JsonParseException(json, "a second value", json.currentTokenLocation());
            }
            return value;
        } catch (JsonProcessingException e) {
            throw new UserError(explain(e));
        } catch (IOException e) {
            throw new UserError("it is not text; save the file as UTF-8 or UTF-16");
        }
    }

    /** {@code -} is standard input. */
    static byte[] bytes(Path file) {
        try (InputStream in = file.toString().equals("-") ? System.in : Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw new UserError("it is over 32 MiB; give one definition, or the plan of fewer services");
            }
            return bytes;
        } catch (NoSuchFileException e) {
            throw new UserError("there is no such file; save one with aws ecs describe-task-definition");
        } catch (IOException e) {
            throw new UserError("it can't be read (" + e.getMessage() + "); give a JSON file");
        }
    }

    /** Jackson's own message is not passed on, since it may quote the value of a variable. */
    private static String explain(JsonProcessingException e) {
        JsonLocation at = e.getLocation();
        String where = at == null ? "it" : "line " + at.getLineNr() + ", column " + at.getColumnNr();
        String cause = String.valueOf(e.getOriginalMessage());
        if (cause.startsWith("Invalid UTF-8")) {
            return where + " is not UTF-8; save the file as UTF-8 or UTF-16";
        }
        if (cause.startsWith("Duplicate field")) {
            return where + " repeats a key; remove one of the two";
        }
        return where + " is not JSON; give one JSON value, with no comment, trailing comma or unfilled placeholder";
    }

    public static String write(JsonNode json) {
        var indenter = new DefaultIndenter("  ", "\n");
        Separators separators = Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withArrayEmptySeparator("")
                .withObjectEmptySeparator("");
        var printer = new DefaultPrettyPrinter(separators)
                .withObjectIndenter(indenter)
                .withArrayIndenter(indenter);
        try {
            return MAPPER.writer(printer).writeValueAsString(json) + "\n";
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
