package io.leasewatch.core.fleet;

import java.util.Locale;
import java.util.regex.Pattern;

/** What an image's name says about whether it will always name the same code. */
public final class ImageTags {
    /** Such as {@code 1.27.3}, {@code v2.0.1-alpine} or {@code release-3.2.0}. */
    private static final Pattern FULL_VERSION = Pattern.compile("([a-z]+[-_])*v?\\d+\\.\\d+\\.\\d+([-_.].*)?");

    /** Such as {@code 9fceb02} or {@code main-9fceb02}. A build's date or long number has this form too. */
    private static final Pattern COMMIT = Pattern.compile("(.*[-_.])?g?(?=[a-f]*\\d)[0-9a-f]{7,64}([-_.].*)?");

    private static final Pattern UNRELEASED = Pattern.compile("latest|snapshot");

    private ImageTags() {}

    /** Whether it has a digest, or a tag that is a full version or a commit. Any other tag, such as {@code 7}, is taken to move. */
    public static boolean namesOneRelease(String image) {
        String tag = tag(image).toLowerCase(Locale.ROOT);
        return image.contains("@")
                || (!UNRELEASED.matcher(tag).find()
                        && (FULL_VERSION.matcher(tag).matches()
                                || COMMIT.matcher(tag).matches()));
    }

    public static boolean isLatest(String image) {
        return !image.contains("@") && tag(image).equals("latest");
    }

    private static String tag(String image) {
        int colon = image.lastIndexOf(':');
        return colon > image.lastIndexOf('/') ? image.substring(colon + 1) : "latest";
    }
}
