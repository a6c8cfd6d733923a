package io.leasewatch.cli.onboard;

/** A volume at a path in a container. */
record Mount(String volume, String path, boolean readOnly) {
    Mount {
        path = tidy(path);
    }

    static String tidy(String path) {
        return path.replaceAll("/(\\.?/)+", "/").replaceAll("/$", "");
    }

    static boolean within(String path, String directory) {
        return (tidy(path) + "/").startsWith(tidy(directory) + "/");
    }

    boolean holds(String file) {
        return within(file, path);
    }

    boolean samePlace(Mount other) {
        return volume.equals(other.volume) && path.equals(other.path);
    }

    /** The name that a file of this mount has through another mount of the same volume. */
    String through(Mount other, String file) {
        return other.path + tidy(file).substring(path.length());
    }

    Mount readable() {
        return new Mount(volume, path, true);
    }

    Mount writable() {
        return new Mount(volume, path, false);
    }
}
