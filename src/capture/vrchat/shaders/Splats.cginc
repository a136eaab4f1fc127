// Each splat is one triangle of a mesh whose vertices hold nothing: their numbers say what to read from the textures.
Texture2D_float _Splats;
Texture2D_float _Tables;
float _Slots, _WidthBits, _Coefficients, _Brightness;

struct MeshVertex
{
    float4 vertex : POSITION;
    uint number : SV_VertexID;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct Splat
{
    float3 center;
    // Its three axes, each as long as a standard deviation.
    float3 axis0, axis1, axis2;
};

// The data has a PLY's axes: right-handed, with y down.
static const float3 UPRIGHT = float3(1, -1, 1);
// A triangle with all its corners here is not drawn.
static const float4 NOWHERE = float4(2, 2, 2, 1);

int3 TexelAt(uint index)
{
    uint bits = (uint)_WidthBits;
    return int3(index & ((1u << bits) - 1u), index >> bits, 0);
}

float4 Bytes(uint splat, uint plane)
{
    return floor(_Splats.Load(TexelAt(plane * (uint)_Slots + splat)) * 255.0 + 0.5);
}

float4 Table(uint index)
{
    return _Tables.Load(TexelAt(index));
}

// The corners of the triangle that holds the unit circle.
float2 CornerOf(uint corner)
{
    return corner == 0u ? float2(0, 2) : float2(corner == 1u ? 1.7320508 : -1.7320508, -1);
}

float3 Rotate(float3 direction, float4 turn)
{
    return direction + 2.0 * cross(turn.xyz, cross(turn.xyz, direction) + turn.w * direction);
}

Splat ReadSplat(uint index, float sizeSteps, float turnSteps)
{
    float4 block = Table(index >> 8);
    float4 middle = Bytes(index, 1u), sizes = Bytes(index, 2u), turn = Bytes(index, 3u);
    float3 steps = Bytes(index, 0u).xyz + 256.0 * middle.xyz + 65536.0 * float3(middle.w, sizes.w, turn.w);
    float3 size = block.w * exp2(sizes.xyz / sizeSteps - 5.0);
    turn.xyz = (turn.xyz - 128.0) / turnSteps;
    turn.w = sqrt(saturate(1.0 - dot(turn.xyz, turn.xyz)));

    Splat splat;
    splat.center = block.xyz + steps * block.w;
    splat.axis0 = Rotate(float3(size.x, 0, 0), turn);
    splat.axis1 = Rotate(float3(0, size.y, 0), turn);
    splat.axis2 = Rotate(float3(0, 0, size.z), turn);
    return splat;
}

// Red, green and blue as bytes, and the opacity.
float4 ReadColor(uint index)
{
    float4 bytes = Bytes(index, 4u);
    bytes.rb += bytes.g + 128.0;
    bytes.rb -= 256.0 * floor(bytes.rb / 256.0);
    return float4(bytes.rgb, bytes.a * bytes.a / 3969.0);
}

float3 HarmonicTerms(uint index, uint plane, uint planesEach, float4 basis)
{
    float4 brightness = Bytes(index, plane), orange = Bytes(index, plane + planesEach);
    float4 green = Bytes(index, plane + 2u * planesEach);
    return float3(dot(brightness - 128.0, basis), dot(orange - 128.0, basis), dot(green - 128.0, basis));
}

// What the direction that it is seen along adds to a splat's colour.
float3 Harmonics(uint index, float3 sight)
{
    uint planesEach = ((uint)_Coefficients + 3u) >> 2;
    float3 unit = sight * rsqrt(max(dot(sight, sight), 1e-30));
    float x = unit.x, y = unit.y, z = unit.z;
    float3 sum = float3(0, 0, 0);
    UNITY_BRANCH if (planesEach > 0u)
    {
        sum += HarmonicTerms(index, 5u, planesEach, float4(-0.4886025 * y, 0.4886025 * z, -0.4886025 * x, 1.0925484 * x * y));
    }
    UNITY_BRANCH if (planesEach > 1u)
    {
        sum += HarmonicTerms(index, 6u, planesEach, float4(
            -1.0925484 * y * z, 0.3153916 * (3.0 * z * z - 1.0), -1.0925484 * x * z, 0.5462742 * (x * x - y * y)));
    }
    UNITY_BRANCH if (planesEach > 2u)
    {
        sum += HarmonicTerms(index, 7u, planesEach, float4(
            -0.5900436 * y * (3.0 * x * x - y * y), 2.8906114 * x * y * z,
            -0.4570458 * y * (5.0 * z * z - 1.0), 0.3731763 * z * (5.0 * z * z - 3.0)));
        sum += HarmonicTerms(index, 8u, planesEach, float4(
            -0.4570458 * x * (5.0 * z * z - 1.0), 1.4453057 * z * (x * x - y * y), -0.5900436 * x * (x * x - 3.0 * y * y), 0));
    }
    return float3(sum.x + sum.y - sum.z, sum.x + sum.z, sum.x - sum.y - sum.z) / 48.0;
}

float3 FromWorld(float3 position)
{
    return mul(unity_WorldToObject, float4(position, 1)).xyz * UPRIGHT;
}

// `w` is 1 for a point, and 0 for a direction.
float4 ToWorld(float3 value, float w)
{
    return mul(unity_ObjectToWorld, float4(value * UPRIGHT, w));
}

// How a splat's axis moves a point on the screen, and in depth. As in training, the slant has a limit.
float3 OnScreen(float3 axis, float4 center)
{
    float4 moved = mul(UNITY_MATRIX_VP, ToWorld(axis, 0));
    float3 slant = float3(clamp(center.xy / center.w, -1.3, 1.3), center.z / center.w);
    return (moved.xyz - slant * moved.w) / center.w;
}

// The eye that is being drawn. _WorldSpaceCameraPos does not follow a mirror's reflected view.
float3 Eye()
{
    return FromWorld(mul(UNITY_MATRIX_I_V, float4(0, 0, 0, 1)).xyz);
}

float DepthOf(float4 worldPosition)
{
    return -mul(UNITY_MATRIX_V, worldPosition).z;
}

// By true depth, since a mirror's slanted near plane spoils the depth in clip space.
float3 Fogged(float3 color, float depth)
{
    #if defined(FOG_LINEAR) || defined(FOG_EXP) || defined(FOG_EXP2)
        UNITY_CALC_FOG_FACTOR_RAW(depth);
        color = lerp(unity_FogColor.rgb, color, saturate(unityFogFactor));
    #endif
    return color;
}
