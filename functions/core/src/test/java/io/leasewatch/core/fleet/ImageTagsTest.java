package io.leasewatch.core.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImageTagsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "app:1.27.3",
                "app:v2.0.1-alpine",
                "app:release-3.2.0",
                "app:1.0.0-RC1",
                "registry:5000/team/app:9fceb02",
                "app:main-9fceb02",
                "app:v1.4-12-g9fceb02",
                "app:20270101",
                "app:latest@sha256:0a"
            })
    void aFullVersionACommitOrADigestNamesOneRelease(String image) {
        assertThat(ImageTags.namesOneRelease(image)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "app",
                "app:latest",
                "app:main",
                "app:stable",
                "redis:7",
                "nginx:1.27",
                "app:3.19-alpine",
                "node:22-alpine3.20.1",
                "app:1.2.3-SNAPSHOT",
                "app:1.2.3-latest",
                "app:defaced",
                "app:9fceb0",
                "registry:5000000/app"
            })
    void anyOtherTagIsTakenToMove(String image) {
        assertThat(ImageTags.namesOneRelease(image)).isFalse();
    }
}
