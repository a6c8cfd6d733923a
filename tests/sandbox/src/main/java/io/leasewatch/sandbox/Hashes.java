package io.leasewatch.sandbox;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Names for cached things. */
public final class Hashes {
    private Hashes() {}

    /** The SHA-256 of the bytes, in hex. */
    public static String sha256(byte[] bytes) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }

    /** Its first 12 digits. */
    public static String shortHash(byte[] bytes) {
        return sha256(bytes).substring(0, 12);
    }
}
