// Draws a capture as blended Gaussians, in orders that were sorted beforehand. It needs no script.
// It is for the built-in render pipeline, in linear colour. vrkiln rewrites this file: edit a copy.
Shader "vrkiln/Gaussians"
{
    Properties
    {
        _Brightness ("Brightness", Range(0, 4)) = 1
        _Opacity ("Opacity", Range(0, 1)) = 1
        _SolidAbove ("Hides Transparent Things Above Opacity", Range(0.05, 1)) = 0.5
        [NoScaleOffset] _Splats ("Splats", 2D) = "black" {}
        [NoScaleOffset] _Tables ("Tables", 2D) = "black" {}
        [NoScaleOffset] _Orders ("Orders", 2D) = "black" {}
        [HideInInspector] _Slots ("Slots", Float) = 0
        [HideInInspector] _WidthBits ("Width Bits", Float) = 0
        [HideInInspector] _Coefficients ("Coefficients", Float) = 0
        [HideInInspector] _GroupSize ("Group Size", Float) = 1
        [HideInInspector] _Axes ("Axes", Float) = 0
        [HideInInspector] _Antialiased ("Antialiased", Float) = 0
    }

    SubShader
    {
        // Before ordinary transparent things, so that glass in front of a capture is drawn over it.
        // Batching would renumber the vertices.
        Tags { "Queue" = "Transparent-100" "RenderType" = "Transparent" "IgnoreProjector" = "True" "DisableBatching" = "True" }
        Cull Off

        CGINCLUDE
        #include "UnityCG.cginc"
        #include "Splats.cginc"

        Texture2D_float _Orders;
        float _GroupSize, _Axes, _Antialiased, _Opacity, _SolidAbove;
        float _VRChatMirrorMode;
        float3 _VRChatMirrorCameraPos;

        struct Corner
        {
            float4 position : SV_POSITION;
            // In standard deviations from the centre, and then the square of that at the splat's edge.
            float3 offset : TEXCOORD0;
            float4 color : TEXCOORD1;
            UNITY_VERTEX_OUTPUT_STEREO
        };

        // One point for both eyes, so that they see the same order. A mirror draws each eye on its own.
        float3 Viewer()
        {
            #if defined(USING_STEREO_MATRICES)
                float3 viewer = (unity_StereoWorldSpaceCameraPos[0] + unity_StereoWorldSpaceCameraPos[1]) / 2.0;
            #else
                float3 viewer = mul(UNITY_MATRIX_I_V, float4(0, 0, 0, 1)).xyz;
            #endif
            // Another camera may draw while a mirror's values are set.
            bool isMirror = _VRChatMirrorMode > 0.0 && distance(_VRChatMirrorCameraPos, viewer) < 2.0;
            return FromWorld(isMirror ? _VRChatMirrorCameraPos : viewer);
        }

        uint OrderByte(uint index)
        {
            float4 isWanted = float4(uint4(0, 1, 2, 3) == (index & 3u));
            return (uint)(dot(_Orders.Load(TexelAt(index >> 2)), isWanted) * 255.0 + 0.5);
        }

        // Twice the axis that is nearest to a direction, plus one if it points the other way.
        uint ChoiceFor(float3 direction)
        {
            float2 square = direction.xz / max(dot(abs(direction), float3(1, 1, 1)), 1e-30);
            if (direction.y > 0.0) square = (2.0 * step(0.0, square) - 1.0) * (1.0 - abs(square.yx));
            uint2 at = (uint2)clamp((square + 1.0) * 32.0, 0.0, 63.0);
            return OrderByte(at.y * 64u + at.x);
        }

        // Which of a group of eight is this far from its back. They lie so close that their lowest bytes tell them apart.
        uint InGroup(uint lowest, uint rank, float3 direction)
        {
            float3 origin = Bytes(lowest, 0u).xyz - 128.0;
            float3 unit = direction * rsqrt(max(dot(direction, direction), 1e-30));
            float depths[8];
            UNITY_UNROLL for (uint member = 0u; member < 8u; member++)
            {
                float3 offset = Bytes(lowest + member, 0u).xyz - origin;
                // Whole numbers that all differ, so that each splat has one rank.
                depths[member] = 8.0 * floor(256.0 * dot(offset - 256.0 * floor(offset / 256.0), unit)) + (float)member;
            }
            float4 low = float4(depths[0], depths[1], depths[2], depths[3]);
            float4 high = float4(depths[4], depths[5], depths[6], depths[7]);
            uint found = 0u;
            UNITY_UNROLL for (uint other = 0u; other < 8u; other++)
            {
                float ahead = dot(step(depths[other], low) + step(depths[other], high), float4(1, 1, 1, 1));
                found = (uint)ahead + rank == 8u ? other : found;
            }
            return found;
        }

        // The splat that is this far from the back. A tree of planes leads to a cell, which is sorted along several axes.
        uint SplatAt(uint place)
        {
            float3 viewer = Viewer();
            uint groupBits = _GroupSize > 1.0 ? 3u : 0u, groupCount = (uint)_Slots >> groupBits;
            uint root = ((uint)_Slots + 255u) >> 8;
            uint rank = place >> groupBits, first = 0u, count = groupCount, node = root;
            float4 origin = Table(node), extent = Table(node + 1u);
            UNITY_LOOP for (uint depth = 0u; depth < 16u && origin.w > 0.0; depth++)
            {
                uint lowCount = (uint)extent.w;
                bool isLowBehind = dot(viewer - origin.xyz, extent.xyz) > 0.0;
                uint behind = isLowBehind ? lowCount : count - lowCount;
                bool isBehind = rank < behind;
                bool isLow = isBehind == isLowBehind;
                rank -= isBehind ? 0u : behind;
                first += isLow ? 0u : lowCount;
                count = isLow ? lowCount : count - lowCount;
                node = isLow ? node + 2u : root + 2u * (uint)origin.w;
                origin = Table(node);
                extent = Table(node + 1u);
            }

            // A viewer who is close looks at the part of the cell that is beside them.
            float3 offset = viewer - origin.xyz;
            float nearness = clamp(1.6 - length(offset) / max(length(extent.xyz), 1e-20), 0.0, 0.8);
            float3 direction = offset - nearness * clamp(offset, -extent.xyz, extent.xyz);
            uint choice = ChoiceFor(direction);
            uint entry = 4096u + (choice >> 1) * groupCount + first + ((choice & 1u) == 0u ? rank : count - 1u - rank);
            uint plane = (uint)_Axes * groupCount;
            uint group = OrderByte(entry) + (OrderByte(entry + plane) << 8);
            UNITY_BRANCH if (groupCount > 65536u) group += OrderByte(entry + 2u * plane) << 16;
            uint splat = group << groupBits;
            UNITY_BRANCH if (groupBits > 0u) splat += InGroup(splat, place & 7u, direction);
            return splat;
        }

        // A corner of the triangle round the part of a splat that is at least `faintest`.
        void Outline(Splat splat, uint number, float opacity, float faintest, inout Corner corner)
        {
            float4 inWorld = ToWorld(splat.center, 1);
            float4 center = mul(UNITY_MATRIX_VP, inWorld);
            float3 first = OnScreen(splat.axis0, center), second = OnScreen(splat.axis1, center);
            float3 third = OnScreen(splat.axis2, center);
            float2 halfScreen = _ScreenParams.xy / 2.0;
            float3 across = float3(first.x, second.x, third.x) * halfScreen.x;
            float3 up = float3(first.y, second.y, third.y) * halfScreen.y;
            float3 away = float3(first.z, second.z, third.z);

            // Captures are trained with each splat so many square pixels wider.
            float widening = _Antialiased > 0.0 ? 0.1 : 0.3;
            float3 normal = cross(across, up);
            float sharpArea = dot(normal, normal);
            float area = sharpArea + widening * (dot(across, across) + dot(up, up) + widening);
            if (_Antialiased > 0.0) opacity *= sqrt(sharpArea / area);
            float edge = min(9.0, 2.0 * log(max(opacity / faintest, 1.0)));

            // The Cholesky factor of its covariance takes the unit circle to its outline.
            float width = sqrt(dot(across, across) + widening);
            float shear = dot(across, up) / width, height = sqrt(area) / width;
            // Each pixel lies where its ray is densest, so that a floor does not cut what stands on it.
            float2 tilt;
            tilt.x = dot(across, away) / width;
            tilt.y = (dot(up, away) - shear * tilt.x) / height;
            #if defined(UNITY_REVERSED_Z)
                float toFarPlane = abs(center.z / center.w);
            #else
                float toFarPlane = abs(1.0 - center.z / center.w);
            #endif
            tilt *= min(1.0, 0.3 * toFarPlane / max(length(tilt), 1e-30));

            float2 offset = CornerOf(number % 3u) * sqrt(edge);
            float2 pixels = float2(width * offset.x, shear * offset.x + height * offset.y);
            bool isSeen = edge > 0.0 && area < 1e30 && DepthOf(inWorld) > _ProjectionParams.y;
            corner.position = isSeen ? center + center.w * float4(pixels / halfScreen, dot(tilt, offset), 0) : NOWHERE;
            corner.offset = float3(offset, edge);
            corner.color.a = opacity;
        }

        Corner PlaceColor(MeshVertex source)
        {
            Corner corner;
            UNITY_SETUP_INSTANCE_ID(source);
            UNITY_INITIALIZE_OUTPUT(Corner, corner);
            UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(corner);
            uint index = SplatAt(source.number / 3u);
            Splat splat = ReadSplat(index, 8.0, 128.0);
            float4 stored = ReadColor(index);
            Outline(splat, source.number, stored.a * _Opacity, 1.0 / 255.0, corner);
            float3 display = max((stored.rgb - 32.0) / 100.0 + Harmonics(index, splat.center - Eye()), 0.0);
            float3 color = lerp(display / 12.92, pow((display + 0.055) / 1.055, 2.4), step(0.04045, display));
            corner.color.rgb = Fogged(color * _Brightness, DepthOf(ToWorld(splat.center, 1)));
            return corner;
        }

        float4 Blended(Corner corner) : SV_Target
        {
            float squared = dot(corner.offset.xy, corner.offset.xy);
            clip(corner.offset.z - squared);
            return float4(corner.color.rgb, 1) * min(0.99, corner.color.a * exp(-0.5 * squared));
        }

        Corner PlaceDepth(MeshVertex source)
        {
            Corner corner;
            UNITY_SETUP_INSTANCE_ID(source);
            UNITY_INITIALIZE_OUTPUT(Corner, corner);
            UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(corner);
            uint index = source.number / 3u;
            float opacity = ReadColor(index).a * _Opacity;
            corner.position = NOWHERE;
            UNITY_BRANCH if (opacity > _SolidAbove) Outline(ReadSplat(index, 8.0, 128.0), source.number, opacity, _SolidAbove, corner);
            return corner;
        }

        float4 Solid(Corner corner) : SV_Target
        {
            clip(corner.offset.z - dot(corner.offset.xy, corner.offset.xy));
            return float4(0, 0, 0, 0);
        }
        ENDCG

        Pass
        {
            Blend One OneMinusSrcAlpha
            ZWrite Off

            CGPROGRAM
            #pragma target 3.5
            #pragma vertex PlaceColor
            #pragma fragment Blended
            #pragma multi_compile_instancing
            #pragma multi_compile_fog
            ENDCG
        }

        // The solid cores hide what is drawn later and lies behind them, such as another capture.
        Pass
        {
            ColorMask 0
            ZWrite On

            CGPROGRAM
            #pragma target 3.5
            #pragma vertex PlaceDepth
            #pragma fragment Solid
            #pragma multi_compile_instancing
            ENDCG
        }
    }
}
