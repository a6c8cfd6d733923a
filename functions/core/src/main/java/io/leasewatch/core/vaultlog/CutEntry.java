package io.leasewatch.core.vaultlog;

import java.util.Optional;
import java.util.regex.Pattern;

/** The start of an entry that a shipper cut or split. It is no longer JSON, but it still says whose entry it was. */
record CutEntry(String displayName, String account) {
    /** Vault writes the caller first. */
    static final int START = 16 * 1024;

    private static final Pattern DISPLAY_NAME = field("display_name");
    private static final Pattern ACCOUNT = field("account_id");
    private static final Pattern TYPE = field("type");

    /** Empty if the text is not the start of an entry, or is that of a request, which gives its caller nothing. */
    static Optional<CutEntry> of(String text) {
        boolean request =
                TYPE.matcher(text).results().anyMatch(type -> type.group(1).equals("request"));
        return first(DISPLAY_NAME, text)
                .filter(name -> !request)
                .map(name -> new CutEntry(name, first(ACCOUNT, text).orElse("")));
    }

    /** A shipper may have put the entry in a string, and so escaped its quotes and slashes. */
    private static Pattern field(String name) {
        return Pattern.compile("\"" + name + "\\\\*+\":\\s*+\\\\*+\"([^\"]{0,1024}?)\\\\*+\"");
    }

    private static Optional<String> first(Pattern field, String text) {
        return field.matcher(text)
                .results()
                .findFirst()
                .map(found -> found.group(1).replace("\\", ""));
    }
}
