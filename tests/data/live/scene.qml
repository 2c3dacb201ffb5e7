// Draws 60 frames, and saves the last as its first argument. The glass appears in frame 30, which stalls, as frame 45 does
// for no reason of a pipeline's. With "culled" as the second argument, the glass loses its front faces.
import QtQuick
import QtQuick3D

Window {
    id: window
    readonly property var words: Qt.application.arguments.slice(Qt.application.arguments.indexOf("--") + 1)
    property int shown: 0
    width: 240; height: 160; visible: true

    onFrameSwapped: {
        ++shown
        for (const end = Date.now() + (shown == 30 || shown == 45 ? 1000 : 0); Date.now() < end;) {}
        if (shown == 60)
            view.grabToImage(picture => { picture.saveToFile(words[0]); Qt.quit() })
        window.update()
    }

    View3D {
        id: view
        anchors.fill: parent
        environment: SceneEnvironment { backgroundMode: SceneEnvironment.Color; clearColor: "#333" }
        PerspectiveCamera { z: 200 }
        DirectionalLight { eulerRotation.x: -30 }
        Model { x: -40; source: "#Sphere"; materials: PrincipledMaterial { baseColor: "orange" } }
        Model {
            visible: window.shown >= 30
            x: 40; z: 30; eulerRotation.y: 30; source: "#Cube"
            materials: DefaultMaterial {
                diffuseColor: "skyblue"; opacity: 0.6
                cullMode: window.words[1] == "culled" ? Material.FrontFaceCulling : Material.BackFaceCulling
            }
        }
    }
}
