package io.leasewatch.adapters.vaultlog;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Json;
import io.leasewatch.core.text.Words;
import io.leasewatch.core.vaultlog.LogReducer;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Reads a log line by line, through one buffer of a fixed size; or, if it is an export, as a stream of JSON values. */
public final class LogFiles {
    /** A longer line is counted and skipped. Vault's own storage limits a secret to a quarter of this. */
    public static final int LONGEST_LINE = 4 << 20;

    private static final int ONE_READ = 1 << 16;

    /** Indented JSON, an array, what the AWS CLI prints, or text with a zero byte in each character, as UTF-16 has. */
    private static final Pattern EXPORT = Pattern.compile(
            "(?s)(\u00ef\u00bb\u00bf)?\\s*(\\{[ \\t]*[\\r\\n]\\s*\"|\\[\\s*\\{|\\{\\s*\"events\").*|.{0,3}\\x00[^\\x00].*");

    private static final ObjectReader TREE =
            Json.MAPPER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private final LogReducer reducer;
    private final byte[] buffer = new byte[LONGEST_LINE + 1];
    private final ByteBuffer words = ByteBuffer.wrap(buffer).order(ByteOrder.nativeOrder());
    private final AtomicLong bytes = new AtomicLong();
    private long tooLong;

    public LogFiles(LogReducer reducer) {
        this.reducer = reducer;
    }

    /** Reads a file, which is taken for gzip if its name ends in {@code .gz}. */
    public void read(Path file) {
        String name = Words.quote(file.toString());
        if (Files.isDirectory(file)) {
            throw new UserError(name + " is a directory; name each log file in it");
        }
        try (InputStream raw = Files.newInputStream(file);
                InputStream input = file.toString().toLowerCase(Locale.ROOT).endsWith(".gz")
                        ? new GZIPInputStream(raw, ONE_READ)
                        : raw) {
            read(input);
        } catch (NoSuchFileException e) {
            throw new UserError("there is no file " + name + "; name the file that Vault's audit device writes");
        } catch (AccessDeniedException e) {
            throw new UserError(
                    "you may not read " + name + "; Vault lets only its own user read the log, so pipe it in with -");
        } catch (ZipException | EOFException e) {
            throw new UserError(
                    name + " is not a whole gzip file; fetch it again, or drop .gz from its name if it is text");
        } catch (IOException e) {
            throw new UserError(name + " could not be read to its end; check the file and its disk");
        }
    }

    public void read(InputStream raw) throws IOException {
        var input = new BufferedInputStream(raw);
        input.mark(256);
        String start = new String(input.readNBytes(256), StandardCharsets.ISO_8859_1);
        input.reset();
        if (EXPORT.matcher(start).matches()) {
            readValues(input);
        } else {
            readLines(input);
        }
    }

    private void readValues(InputStream input) throws IOException {
        try (JsonParser json = Json.MAPPER.createParser(input)) {
            while (json.nextToken() != null) {
                readValue(json);
            }
        } catch (JsonProcessingException e) {
            // Jackson's reason is dropped, because it quotes the log.
            throw new UserError("the log is not whole JSON"
                    + (e.getLocation() == null
                            ? ""
                            : " at line " + e.getLocation().getLineNr()) + "; export it again");
        }
    }

    /** The members of an array are read one by one, so that only one entry is in memory. */
    private void readValue(JsonParser json) throws IOException {
        if (json.isExpectedStartArrayToken()) {
            while (json.nextToken() != JsonToken.END_ARRAY) {
                readValue(json);
            }
            return;
        }
        ObjectNode object = Json.MAPPER.createObjectNode();
        boolean hasEvents = false;
        if (!json.isExpectedStartObjectToken()) {
            object.set("value", TREE.readTree(json));
        } else {
            for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
                if (json.nextToken() == JsonToken.START_ARRAY && field.equals("events")) {
                    hasEvents = true;
                    readValue(json);
                } else {
                    object.set(field, TREE.readTree(json));
                }
            }
        }
        if (!hasEvents) {
            String line = object.toString();
            bytes.addAndGet(line.length());
            reducer.add(line);
        }
    }

    private void readLines(InputStream input) throws IOException {
        int filled = 0;
        boolean skipping = false;
        for (int count = fill(input, filled); count >= 0; count = fill(input, filled)) {
            bytes.addAndGet(count);
            int start = 0;
            for (int end = lineEnd(filled, filled + count); end >= 0; end = lineEnd(start, filled + count)) {
                if (!skipping) {
                    reducer.add(buffer, start, end);
                }
                skipping = false;
                start = end + 1;
            }
            filled += count - start;
            if (filled == buffer.length) {
                if (!skipping) {
                    tooLong++;
                    reducer.addStartOf(buffer);
                }
                skipping = true;
                filled = 0;
            } else if (start > 0) {
                System.arraycopy(buffer, start, buffer, 0, filled);
            }
        }
        if (!skipping) {
            reducer.add(buffer, 0, filled);
        }
    }

    private int fill(InputStream input, int filled) throws IOException {
        return input.read(buffer, filled, Math.min(ONE_READ, buffer.length - filled));
    }

    private int lineEnd(int from, int to) {
        int i = from;
        while (i + Long.BYTES <= to && !hasControlCharacter(words.getLong(i))) {
            i += Long.BYTES;
        }
        for (; i < to; i++) {
            if (buffer[i] == '\n' || buffer[i] == '\r') {
                return i;
            }
        }
        return -1;
    }

    /** Whether any of eight bytes is below 14. Without the optimizing compiler, a loop over single bytes takes an eighth of the time to read a log. */
    private static boolean hasControlCharacter(long bytes) {
        return ((bytes - 0x0e0e0e0e0e0e0e0eL) & ~bytes & 0x8080808080808080L) != 0;
    }

    /** How much has been read, after gzip. Any thread may ask. */
    public long bytes() {
        return bytes.get();
    }

    /** How many lines were longer than {@link #LONGEST_LINE}. */
    public long tooLong() {
        return tooLong;
    }
}
